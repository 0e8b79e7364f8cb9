export { findWallContacts } from './contacts';
export { shareGrid } from './grid';
export { castRay, findNearest, findOverlap, nearestWall } from './queries';
