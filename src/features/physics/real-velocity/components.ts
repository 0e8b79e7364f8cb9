import { componentsOf } from '../../../core/definitions/component.ts';

const defineOwn = componentsOf('realVelocities');

/**
 * How fast its entity really went in the latest tick, in world units a second: with walls, pushes and jams, but not
 * counting a `set`, a `teleport` or a wrap. It is complete once `collision` has run, and needs the plugin `realVelocities`.
 */
export const RealVelocity = defineOwn('RealVelocity', { x: 0, y: 0, z: 0 });
