export { cos, sin } from '../../../../core/kernels/trigonometry';
export { confineRow, isOutOfBounds, keepsPath, moveChunk } from './move';
export { steerChunk } from './patterns';
export { clearPaths, markArrival } from './paths';
