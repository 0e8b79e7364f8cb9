export { drawBitmap, dropBitmap } from './near';
export { followPathsAtEdges, retraceWraps } from './wraps';
export { stopRow } from './rows';
