import { Agent, agents, box, circle, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { worldOf } from '../support/worlds.ts';

export const WALKER = 2;

export function crowdWorld(game = {}, options = {}) {
  return worldOf({ ...game, plugins: [agents, ...(game.plugins ?? [])] }, { threads: 1, ...options });
}

export function spawnAgent(world, { x, y, vx = 0, vy = 0, radius = 4, team = 0, mass = 1 }, ...parts) {
  const shape = circle({ radius, layer: WALKER, mask: 0 });
  return world.spawn(Transform({ x, y }), Velocity({ x: vx, y: vy }), shape, Agent({ team, mass }), ...parts);
}

export function spawnWall(world, x, y, width, height, options = {}) {
  return world.spawn(Transform({ x, y }), box({ width, height, ...options }), Solid(), Static());
}

export const placeOf = (world, entity) => world.get(entity, Transform);

export const uniform = (world, low, high) => low + world.random() * (high - low);
