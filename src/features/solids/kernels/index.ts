export { makeBodies, settleBodies } from './bodies';
export { solveChains } from './chains';
export { listImpacts, resolveImpacts } from './impacts';
export { tracePaths } from './paths';
export { relaxPairs } from './relax';
export { sortPairs, splitPairs } from './strips';
export { drawWallMap, dropWallMap } from './walls';
