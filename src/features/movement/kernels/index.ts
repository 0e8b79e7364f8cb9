export { cos, sin } from '../../../core/kernels/trigonometry';
export { isOutOfBounds, moveChunk } from './move';
export { steerChunk } from './patterns';
