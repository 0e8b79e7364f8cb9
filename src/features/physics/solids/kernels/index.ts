export { makeBodies } from './bodies';
export { solveChains } from './chains';
export { listImpacts, resolveImpacts } from './impacts';
export { beginResponse, tracePaths } from './paths';
export { solvePairs } from './passes';
export { settleBodies } from './settle';
export { splitPairs } from './strips';
