export { fillLeaves, fillLevel } from './fill';
export { keepPlaces, sortStrays, writeKeys } from './places';
export { findTargets, noteSoughtLayers } from './seekers';
