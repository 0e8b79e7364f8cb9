export { fillLeaves, fillLevel } from './fill';
export { searchPackets } from './packet';
export { keepPlaces, sortStrays, writeKeys } from './places';
export { dealSeekers, noteLayers } from './seekers';
