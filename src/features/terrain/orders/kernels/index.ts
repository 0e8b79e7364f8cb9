export { copySectors, crossSectors, linkGraph, shapeGraph } from './build';
export { planUnits } from './plan';
export { steerUnits } from './steer';
