export { digestColumn, digestVectors } from './digest';
