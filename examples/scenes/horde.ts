// A whole game tick: a crowd that follows a flow field among walls, and towers that shoot it. The walkers of `horde` are
// solids, and those of `throng` are agents.
import {
  Agent,
  agents,
  arrayField,
  box,
  circle,
  Collider,
  collision,
  Confine,
  defineComponent,
  defineResource,
  defineSystem,
  intField,
  NO_ENTITY,
  Solid,
  Static,
  Transform,
  Velocity,
  type GameOptions,
  type Part,
  type Plugin,
  type World,
} from 'shoal-engine';
import { fillFlowField } from './flow-field.ts';
import { squareFor, uniform, type Scene, type SceneSetup } from './scene.ts';

export const TILE = 32;
const WALL_SHARE = 0.08;
const WALKERS_PER_BASE = 5000;
const TOWERS_PER_BASE = 50;
const BASE_REACH = 100;
export const WALKING_SPEED = 50;
/** The share of the way to its wanted velocity that a walker goes in a tick. */
export const AGILITY = 0.2;
const TOWER_RANGE = 200;
const RELOAD_TICKS = 4;
const SHOT_SPEED = 600;
const SHOT_TICKS = 30;
const LOOT_TICKS = 20;
export const WALL = 1;
export const WALKER = 2;
const SHOT = 4;

export const Walker = defineComponent('Walker', { wounds: intField() });
const Tower = defineComponent('Tower', { reload: intField() });
const Shot = defineComponent('Shot', { ticksLeft: intField(SHOT_TICKS) });
const Loot = defineComponent('Loot', { ticksLeft: intField(LOOT_TICKS) });

const wall = [box({ width: TILE, height: TILE, layer: WALL }), Solid(), Static()];
const shot = [circle({ radius: 2, layer: SHOT, mask: WALL | WALKER, fast: true }), Shot()];
const loot = Loot();
const RADII = [3, 4, 5];

/** What keeps the walkers apart. */
export interface Crowd {
  plugins: Plugin[];
  body(radius: number): Part[];
}

const ofSolids: Crowd = {
  plugins: [],
  body: (radius) => [circle({ radius, layer: WALKER }), Solid({ mass: radius })],
};
const ofAgents: Crowd = {
  plugins: [agents],
  body: (radius) => [circle({ radius, layer: WALKER, mask: SHOT }), Agent({ mass: radius })],
};

const aim = defineSystem({
  name: 'aim',
  rowsPerCall: 16,
  after: [collision],
  reads: { at: Transform },
  writes: { tower: Tower },
  run(rows, { at, tower }, tick) {
    for (const row of rows) {
      if (--tower.reload[row] > 0) continue;
      const from = { x: at.x[row], y: at.y[row] };
      const target = tick.nearest({ x: from.x, y: from.y, mask: WALKER, maxDistance: TOWER_RANGE });
      tower.reload[row] = target === NO_ENTITY ? 0 : RELOAD_TICKS;
      if (target === NO_ENTITY) continue;
      const dx = tick.worldX(tick.rowOf(target)) - from.x;
      const dy = tick.worldY(tick.rowOf(target)) - from.y;
      const scale = SHOT_SPEED / Math.max(Math.sqrt(dx * dx + dy * dy), 0.001);
      tick.commands.spawn(Transform(from), Velocity({ x: dx * scale, y: dy * scale }), ...shot);
    }
  },
});

const strike = defineSystem({
  name: 'strike',
  after: [collision],
  before: [aim],
  contacts: true,
  writes: { shot: Shot },
  run(rows, { shot }, tick) {
    for (const row of rows) {
      const hasHit = tick.contactCount(row) > 0;
      if (hasHit) tick.commands.increment(tick.entityAt(tick.contactRow(row, 0)), Walker, 'wounds', 1);
      if (hasHit || --shot.ticksLeft[row] <= 0) tick.commands.destroy(tick.entityAt(row));
    }
  },
});

const fade = defineSystem({
  name: 'fade',
  writes: { loot: Loot },
  run(rows, { loot }, tick) {
    for (const row of rows) if (--loot.ticksLeft[row] <= 0) tick.commands.destroy(tick.entityAt(row));
  },
});

/** The sum over touching walkers of depth ÷ (sum of radii), for each walker. A solver can buy speed with it. */
export function softnessOf(world: World): { softness: number; pairsPerWalker: number } {
  const { count, rowA, rowB, depth } = world.contacts;
  const { radius, layer } = world.columns(Collider);
  let [sum, pairs] = [0, 0];
  for (let i = 0; i < count; i++) {
    if (layer[rowA[i]] !== WALKER || layer[rowB[i]] !== WALKER) continue;
    sum += depth[i] / (radius[rowA[i]] + radius[rowB[i]]);
    pairs++;
  }
  const { length } = world.query({ all: [Walker] });
  return { softness: sum / length, pairsPerWalker: pairs / length };
}

/** How the walls are made and the walkers steered. Tiles are numbered line by line. */
export interface Terrain extends Pick<GameOptions, 'plugins' | 'systems' | 'resources'> {
  /** Further parts for each walker. */
  walker: Part[];
  build(world: World, tiles: { walls: number[]; open: Int32Array; goals: number[] }): void;
}

export function centreOf(tile: number, across: number): { x: number; y: number } {
  return { x: ((tile % across) + 0.5) * TILE, y: (Math.floor(tile / across) + 0.5) * TILE };
}

/** Static boxes, and a flow field of the game's own. */
function handMade(across: number): Terrain {
  const column = arrayField(Float32Array, across * across);
  const Flow = defineResource('Flow', { flowX: column, flowY: column });
  const walk = defineSystem({
    name: 'walk',
    with: [Walker],
    reads: { at: Transform },
    writes: { velocity: Velocity },
    run(rows, { at: { x, y }, velocity: { x: vx, y: vy } }, tick) {
      const { flowX, flowY } = tick.resource(Flow);
      for (let i = 0; i < rows.length; i++) {
        const row = rows[i];
        const tile = Math.min((y[row] / TILE) | 0, across - 1) * across + Math.min((x[row] / TILE) | 0, across - 1);
        vx[row] += (flowX[tile] * WALKING_SPEED - vx[row]) * AGILITY;
        vy[row] += (flowY[tile] * WALKING_SPEED - vy[row]) * AGILITY;
      }
    },
  });

  return {
    systems: [walk],
    resources: [Flow],
    walker: [],
    build(world, { walls, open, goals }) {
      for (const tile of walls) world.spawn(Transform(centreOf(tile, across)), ...wall);
      fillFlowField(world.resource(Flow), across, open, goals);
    },
  };
}

export function buildHorde(entities: number, terrainOf: (across: number) => Terrain, crowd = ofSolids): SceneSetup {
  const walkers = RADII.map((radius) => [...crowd.body(radius), Velocity(), Confine.clamp(), Walker()]);
  const bounds = squareFor(entities);
  const across = Math.ceil(bounds.maxX / TILE);
  const tiles = across * across;
  const terrain = terrainOf(across);
  const bases = Math.ceil(entities / WALKERS_PER_BASE);
  const towers = Math.ceil((TOWERS_PER_BASE * entities) / WALKERS_PER_BASE);

  const Ground = defineResource('Ground', {
    openTiles: arrayField(Int32Array, tiles),
    openCount: intField(),
  });
  const newWalker = (ground: { openTiles: ArrayLike<number>; openCount: number }, random: () => number): Part[] => {
    const { x, y } = centreOf(ground.openTiles[Math.floor(random() * ground.openCount)], across);
    const at = Transform({ x: x + (random() - 0.5) * TILE * 0.6, y: y + (random() - 0.5) * TILE * 0.6 });
    return [at, ...walkers[Math.floor(random() * walkers.length)], ...terrain.walker];
  };

  const die = defineSystem({
    name: 'die',
    after: [aim],
    reads: { at: Transform, walker: Walker },
    run(rows, { at, walker: { wounds } }, tick) {
      for (let i = 0; i < rows.length; i++) {
        const row = rows[i];
        if (wounds[row] === 0) continue;
        tick.commands.destroy(tick.entityAt(row));
        tick.commands.spawn(Transform({ x: at.x[row], y: at.y[row] }), loot);
        tick.commands.spawn(...newWalker(tick.resource(Ground), tick.random.bind(tick, row)));
      }
    },
  });

  const setup = (world: World): void => {
    const ground = world.resource(Ground);
    const random = (): number => world.random();
    const walls: number[] = [];
    for (let tile = 0; tile < tiles; tile++) {
      if (tile > 0 && random() < WALL_SHARE) walls.push(tile);
      else ground.openTiles[ground.openCount++] = tile;
    }
    const open = ground.openTiles.subarray(0, ground.openCount);
    const goals = Array.from({ length: bases }, () => open[Math.floor(random() * open.length)]);
    terrain.build(world, { walls, open, goals });
    for (let i = 0; i < towers; i++) {
      const { x, y } = centreOf(goals[i % bases], across);
      const near = (value: number): number => value + uniform(world, -BASE_REACH, BASE_REACH);
      world.spawn(Transform({ x: near(x), y: near(y) }), Tower({ reload: i % RELOAD_TICKS }));
    }
    for (let i = 0; i < entities; i++) world.spawn(...newWalker(ground, random));
  };

  const shortLived = Math.ceil((towers * (SHOT_TICKS + 2 * LOOT_TICKS)) / RELOAD_TICKS);
  const { systems = [], resources = [] } = terrain;
  const plugins = [...(terrain.plugins ?? []), ...crowd.plugins];
  return {
    game: { bounds, plugins, systems: [...systems, fade, strike, aim, die], resources: [Ground, ...resources], setup },
    limits: { capacity: entities + Math.ceil(2 * WALL_SHARE * tiles) + towers + shortLived + 64 },
  };
}

export const horde: Scene = {
  description: 'A whole game: a solid crowd follows a flow field among walls, and towers shoot it.',
  build: (entities) => buildHorde(entities, handMade),
};

export const throng: Scene = {
  description: 'A whole game: a crowd of agents follows a flow field among walls, and towers shoot it.',
  build: (entities) => buildHorde(entities, handMade, ofAgents),
};
