export { castFromLines, finishBand, noteViewers, readWalls } from './band';
export { teamsHavingExplored, teamsSeeing } from './grid';
export { hidesPoint, shadeFog } from './shades';
export { hideUnseen, listShown } from './shown';
