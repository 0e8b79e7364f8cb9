export { drawBitmap, dropBitmap } from './near';
export { retraceWraps } from './wraps';
export { stopRow } from './rows';
