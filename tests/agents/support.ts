import { Agent, agents, box, circle, Collider, defineComponent, defineSystem } from 'shoal-engine';
import { Solid, Static, Transform, Velocity } from 'shoal-engine';
import { worldOf } from '../support/worlds.ts';

export const WALKER = 2;

/** Heads for a point at a steady speed, and stands there. */
export const Heading = defineComponent('Heading', { x: 0, y: 0, speed: 50 });

const head = defineSystem({
  name: 'head',
  reads: { at: Transform, to: Heading },
  writes: { velocity: Velocity },
  run(rows, { at, to, velocity }) {
    for (const row of rows) {
      const [dx, dy] = [to.x[row] - at.x[row], to.y[row] - at.y[row]];
      const distance = Math.sqrt(dx * dx + dy * dy);
      const scale = distance < to.speed[row] / 60 ? 0 : to.speed[row] / distance;
      [velocity.x[row], velocity.y[row]] = [dx * scale, dy * scale];
    }
  },
});

export function crowdWorld({ plugins = [], systems = [], ...game } = {}, options = {}) {
  return worldOf({ ...game, plugins: [agents, ...plugins], systems: [head, ...systems] }, { threads: 1, ...options });
}

/** Calls `scene` on the emptied world again and again. Each call goes on with the same stream of random numbers. */
export function eachScene(world, count, scene) {
  for (let i = 0; i < count; i++) {
    world.clear();
    scene(i);
  }
}

export function spawnAgent(world, { x, y, vx = 0, vy = 0, radius = 4, team = 0, mass = 1, ...shape }, ...parts) {
  const collider = circle({ radius, layer: WALKER, mask: 0, ...shape });
  return world.spawn(Transform({ x, y }), Velocity({ x: vx, y: vy }), collider, Agent({ team, mass }), ...parts);
}

export function spawnWall(world, x, y, width, height, options = {}) {
  return world.spawn(Transform({ x, y }), box({ width, height, ...options }), Solid(), Static());
}

/** Four walls around the square from −half to half. */
export function spawnRoom(world, half, thickness) {
  for (const side of [-half - thickness / 2, half + thickness / 2]) {
    spawnWall(world, side, 0, thickness, 2 * (half + thickness));
    spawnWall(world, 0, side, 2 * (half + thickness), thickness);
  }
}

export function placeOf(world, entity) {
  const [{ x, y }, row] = [world.columns(Transform), world.rowOf(entity)];
  return { x: x[row], y: y[row] };
}

export const placesOf = (world, entities) => entities.map((entity) => placeOf(world, entity));
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const uniform = (world, low, high) => low + world.random() * (high - low);
export const pick = (world, choices) => choices[Math.floor(world.random() * choices.length)];
export const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** The greatest depth ÷ (sum of radii) of any two. */
export function deepestOverlap(world, entities) {
  const places = placesOf(world, entities);
  const radii = entities.map((entity) => world.columns(Collider).radius[world.rowOf(entity)]);
  let deepest = 0;
  for (let a = 0; a < places.length; a++) {
    for (let b = 0; b < a; b++) {
      const reach = radii[a] + radii[b];
      if (Math.abs(places[a].x - places[b].x) < reach)
        deepest = Math.max(deepest, 1 - distance(places[a], places[b]) / reach);
    }
  }
  return deepest;
}
