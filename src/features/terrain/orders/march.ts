// `march`: checks all of its arguments, and only then gives out the orders.
import { checkFinite, checkInteger, checkKeys, checkNotNegative, checkPositive, refuse } from '../../../core/checks.ts';
import { isProvisional, type Entity } from '../../../core/entities/handles.ts';
import { cos, sin } from '../../../core/math/trigonometry.ts';
import type { World } from '../../../world/world.ts';
import { Collider } from '../../physics/collision/components.ts';
import { Transform } from '../../physics/movement/components.ts';
import { Ground } from '../navigation/ground.ts';
import { notOrthogonal, type Grid } from '../tilemap/grid.ts';
import { MoveTo } from './components.ts';
import { directionTo, placesFor, Points } from './formation.ts';

/** What `march` takes. */
export interface MarchOptions {
  /** The middle of the block. */
  x: number;
  y: number;
  /** The direction of its front, in radians. The default is from the middle of the units to that of the block. */
  facing?: number;
  /** How many stand side by side. By default the block is a square. */
  files?: number;
  /** The distance between neighbours. The default is two and a half times the largest radius, or a cell for points. */
  spacing?: number;
  /** World units a second. By default each keeps the speed of its last order, or takes that of `MoveTo`. */
  speed?: number;
}

const MARCH_KEYS = ['x', 'y', 'facing', 'files', 'spacing', 'speed'];

function livingUnits(world: World, units: ArrayLike<Entity>): Entity[] {
  const isList = typeof units === 'object' && units !== null && (Symbol.iterator in units || 'length' in units);
  const given = isList ? Array.from(units) : refuse('the second argument of march', 'a list of entities', units);
  for (const unit of given) {
    if (unit >>> 0 !== unit) refuse('each of the units', 'an entity', unit);
    if (isProvisional(unit)) refuse('each of the units', 'an entity, which world.entityAt gives for a row', unit);
  }
  return [...new Set(given)].filter((unit) => world.isAlive(unit));
}

/** Reads the table itself, since the engine takes columns that a game asks for to have been written. */
function measure({ simulation }: World, units: readonly Entity[]): { positions: Points; radius: number } {
  const { table } = simulation.context;
  const [placed, shaped] = [table.slotOf(Transform), table.slotOf(Collider)];
  const [{ x, y, scaleX, scaleY }, { radius, width, height }] = [placed.columns, shaped.columns];
  let largest = 0;
  const positions = new Points(units.length);
  units.forEach((unit) => {
    const row = table.rowOf(unit);
    if (!table.has(row, placed)) return positions.add(0, 0);
    const own = table.has(row, shaped) ? radius[row] + Math.max(width[row], height[row]) / 2 : 0;
    largest = Math.max(largest, own * Math.max(Math.abs(scaleX[row]), Math.abs(scaleY[row])) || 0);
    positions.add(x[row], y[row]);
  });
  return { positions, radius: largest };
}

export function march(world: World, grid: Grid, given: ArrayLike<Entity>, options: MarchOptions): void {
  const { facing, files, spacing, speed } = checkKeys('march', options, MARCH_KEYS);
  const [x, y] = [checkFinite('"x"', options.x), checkFinite('"y"', options.y)];
  if (facing !== undefined) checkFinite('"facing"', facing);
  if (files !== undefined) checkInteger('"files"', files, 1, 2 ** 22);
  if (spacing !== undefined) checkPositive('"spacing"', spacing);
  if (speed !== undefined) checkNotNegative('"speed"', speed);
  if (grid.memory.isometric[0]) throw notOrthogonal();
  const units = livingUnits(world, given);
  const { positions, radius } = measure(world, units);
  if (units.length === 0) return;

  const ground = new Ground(grid, radius);
  const shape = {
    front:
      facing === undefined ? (directionTo({ x, y }, positions) ?? { x: 1, y: 0 }) : { x: cos(facing), y: sin(facing) },
    files: Math.min(files ?? Math.ceil(Math.sqrt(units.length)), units.length),
    spacing: spacing ?? (2.5 * radius || ground.tileWidth),
  };
  const places = placesFor(ground, { x, y, ...shape }, positions);
  const { table } = world.simulation.context;
  const ordered = table.slotOf(MoveTo);
  const orders = units.map((unit, i) => {
    const row = table.rowOf(unit);
    const last = table.has(row, ordered) ? ordered.columns.speed[row] : 0;
    return MoveTo({ x: places.x[i], y: places.y[i], speed: speed ?? (last > 0 ? last : undefined) });
  });
  units.forEach((unit, i) => world.add(unit, orders[i]));
}
