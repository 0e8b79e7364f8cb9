export { cos, sin } from '../../../../core/kernels/trigonometry';
export { confineRow, isOutOfBounds } from './confine';
export { moveAlone, moveChunk } from './move';
export { steerChunk } from './patterns';
export { addOffsetToPath, clearPaths, keepsPath, markArrival } from './paths';
