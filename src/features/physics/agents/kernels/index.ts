export { makeBodies } from './bodies';
export { moveAgents } from './move';
export { partGroups, partStripe, stripesOfEachParity } from './search';
export { listLoneWalls } from './lone-walls';
