export { diffPairs, entriesBefore, sortRange, splitContacts } from './lists';
export { fillLaneTable } from './narrow';
export { findPairs } from './pairs';
export { castRay, findNearest, findOverlaps } from './queries';
export { saveShapes } from './saved';
export { scatterRows, scatterSaved } from './scatter';
export { finishIndex, listBins, sortBin } from './sort';
