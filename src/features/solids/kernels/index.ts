export { makeBodies } from './bodies';
export { relaxBodies } from './relax';
export { settleBodies } from './walls';
