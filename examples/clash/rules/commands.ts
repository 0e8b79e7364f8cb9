// Turns the orders of players, and of the computer, into places for their soldiers.
import { atan2, defineSerialSystem, NO_ENTITY, Transform, type Entity, type World } from 'shoal-engine';
import { army, Battle, BOW, clamp, COMPUTER, fog, HORSE, KINDS, layerOf, layersOf, lengthOf } from './battle.ts';
import { Order, Phase, SIDES, SIGHT, Soldier, spacingOf, TEAMS } from './battle.ts';

type Point = { x: number; y: number };

/** A line that is shorter than this was meant as a point. */
const MIN_LINE = 30;
/** How many times as wide as deep a block is. */
const BLOCK_SHAPE = 2;
/** The computer lets the player look around first. */
const PATIENCE_TICKS = 300;
/** It thinks every few ticks, each time about a few of its regiments. */
const [THINK_TICKS, TURNS] = [5, 24];

function middleOf(world: World, units: Entity[]): Point {
  const { x, y } = world.columns(Transform);
  const mean = (column: Float32Array): number =>
    units.reduce((sum, unit) => sum + column[world.rowOf(unit)], 0) / units.length;
  return { x: mean(x), y: mean(y) };
}

/** The line faces away from where its soldiers are now. Each kind makes its own ranks, behind those of the last. */
function formLine(world: World, units: Entity[], a: Point, b: Point, ignoresEnemies = 0): void {
  const soldier = world.columns(Soldier);
  const groups = KINDS.map((_, kind) => units.filter((unit) => soldier.kind[world.rowOf(unit)] === kind));
  const [now, x, y] = [middleOf(world, units), (a.x + b.x) / 2, (a.y + b.y) / 2];
  let [aheadX, aheadY, width] = [x - now.x, y - now.y, lengthOf(b.x - a.x, b.y - a.y)];
  const area = groups.reduce((sum, { length }, kind) => sum + length * spacingOf(kind) * spacingOf(kind), 0);
  let depthSoFar = 0;
  if (width >= MIN_LINE) {
    const side = (b.y - a.y) * aheadX - (b.x - a.x) * aheadY < 0 ? -1 : 1;
    [aheadX, aheadY] = [side * (b.y - a.y), side * (a.x - b.x)];
    // A short line for many soldiers would be a column that reaches off the field.
    width = Math.max(width, Math.sqrt(area / BLOCK_SHAPE));
  } else {
    width = Math.sqrt(area * BLOCK_SHAPE);
    // A block has the point in its middle.
    depthSoFar = -width / BLOCK_SHAPE / 2;
  }
  const facing = atan2(aheadY, aheadX);
  groups.forEach((group, kind) => {
    const spacing = spacingOf(kind);
    const files = Math.max(Math.round(width / spacing), 1);
    const depth = Math.ceil(group.length / files) * spacing;
    const back = (depthSoFar + depth / 2) / (lengthOf(aheadX, aheadY) || 1);
    army.march(world, group, { x: x - aheadX * back, y: y - aheadY * back, facing, files, spacing });
    depthSoFar += depth;
  });
  for (const unit of units) {
    soldier.facing[world.rowOf(unit)] = facing;
    soldier.ignoresEnemies[world.rowOf(unit)] = ignoresEnemies;
  }
}

export const obey = defineSerialSystem({
  name: 'obey',
  before: [army.system],
  run(world) {
    const { commanders, phase, width, height } = world.resource(Battle);
    const { count, from, units, x0, y0, x1, y1, ignoresEnemies } = world.events(Order);
    const onField = (x: number, y: number): Point => ({ x: clamp(x, 0, width), y: clamp(y, 0, height) });
    for (let i = 0; i < count; i++) {
      const side = SIDES[commanders.indexOf(from[i])];
      if (!side || phase !== Phase.fighting) continue;
      const own = [...new Set(units[i])].filter((unit) => world.has(unit, side));
      if (own.length > 0) formLine(world, own, onField(x0[i], y0[i]), onField(x1[i], y1[i]), ignoresEnemies[i]);
    }
  },
});

/** A regiment attacks the nearest enemy that its team sees, and horse prefer bows. With none, it makes for the ring. */
function goalOf(world: World, team: number, units: Entity[]): Point | undefined {
  const { width, height, holder } = world.resource(Battle);
  const now = middleOf(world, units);
  const isHorse = world.get(units[0], Soldier).kind === HORSE;
  for (const mask of isHorse ? [layerOf(1 - team, BOW), layersOf(1 - team)] : [layersOf(1 - team)]) {
    const enemy = world.nearest({ ...now, mask, maxDistance: 2 * SIGHT });
    const at = enemy === NO_ENTITY ? undefined : world.get(enemy, Transform);
    if (at && fog.sees(world, team, at.x, at.y)) return at;
  }
  if (holder === team) return undefined;
  return { x: width / 2, y: Math.abs(now.x - width / 2) > SIGHT / 2 ? now.y : height / 2 };
}

export const think = defineSerialSystem({
  name: 'think',
  before: [army.system],
  when: (world) => world.tick % THINK_TICKS === 0,
  run(world) {
    const { commanders, phase, ticks } = world.resource(Battle);
    const { regiment } = world.columns(Soldier);
    const turn = (world.tick / THINK_TICKS) % TURNS;
    for (const team of TEAMS) {
      // Behind the title, the computer plays both sides.
      if (phase === Phase.fighting && (commanders[team] !== COMPUTER || ticks < PATIENCE_TICKS)) continue;
      const regiments = new Map<number, Entity[]>();
      for (const row of world.query({ all: [SIDES[team]] })) {
        if (regiment[row] % TURNS !== turn) continue;
        if (!regiments.has(regiment[row])) regiments.set(regiment[row], []);
        regiments.get(regiment[row])!.push(world.entityAt(row));
      }
      for (const units of regiments.values()) {
        const goal = goalOf(world, team, units);
        if (goal) formLine(world, units, goal, goal);
      }
    }
  },
});
