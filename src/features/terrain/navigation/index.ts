// The plugin `navigation`, and its public methods.
import { checkFinite, checkInteger, checkKeys, checkNotNegative, refuse } from '../../../core/checks.ts';
import { defineFeature, type Feature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { builtInSystem, type System } from '../../../core/systems/system.ts';
import { navigationKernels, type NavigationKernels } from '../../../generated/navigation.ts';
import { collision } from '../../physics/collision/index.ts';
import { WorldTransform } from '../../physics/hierarchy/components.ts';
import { Velocity } from '../../physics/movement/components.ts';
import { notOrthogonal, type Grid } from '../tilemap/grid.ts';
import { contextOf, type Tilemap, type WorldOrTick } from '../tilemap/index.ts';
import { WALLS } from '../tilemap/memory.ts';
import { Goal, MAX_FIELDS, Navigate } from './components.ts';
import { Ground, type Waypoint } from './ground.ts';
import { navigationMemory, type NavigationLimits } from './memory.ts';
import { Navigator } from './navigator.ts';
import { PathFinder } from './path-finder.ts';
import { readFields, saveFields } from './saving.ts';
import { Settling } from './settling.ts';

/** What `navigation` takes. */
export interface NavigationOptions {
  /** How many flow fields there are, up to 64. The default is 1, or one for each `clearance`. */
  fields?: number;
  /** For each field, or for all, the radius of its walkers: it leads through no gap that is narrower than they are. */
  clearance?: number | readonly number[];
}

/** Flow fields and path queries over a tile map, to list under `plugins`. Positions are in the world. */
export interface Navigation extends Plugin {
  /** The built-in that steers, for `before` and `after`. By default it runs before the game's own systems. */
  readonly system: System;
  /** How far it is to the field's nearest goal, with each cell counted by its cost, or Infinity if there is no way. */
  distance(from: WorldOrTick, field: number, x: number, y: number): number;
  /**
   * The points to walk straight between, after `start` and ending with `end`, or null if there is no way. An `end` in
   * a wall is moved to the side of that wall.
   */
  findPath(from: WorldOrTick, start: Waypoint, end: Waypoint, options?: { radius?: number }): Waypoint[] | null;
  /** Whether no wall lies between two points. With a `radius`, whether a walker of that size could go straight. */
  lineOfSight(from: WorldOrTick, start: Waypoint, end: Waypoint, options?: { radius?: number }): boolean;
}

interface Shared {
  grid: Grid;
  kernels: NavigationKernels;
  finder: PathFinder;
  settling: Settling;
}

const system = builtInSystem('navigation');
/** A field reserves 40 bytes a cell. So where the game has not sized its map, all fields share this many cells. */
const SHARED_CELLS = 2 ** 19;

function limitsOf(map: Tilemap, options: NavigationOptions): NavigationLimits {
  if (map?.name !== 'tilemap' || !map.feature) refuse('the first argument of navigation', 'what tilemap returns', map);
  const { clearance = 0, fields: given } = checkKeys('navigation', options, ['fields', 'clearance']);
  const radii: readonly number[] | undefined = Array.isArray(clearance) ? clearance : undefined;
  const fields = checkInteger('"fields"', given ?? (radii?.length || 1), 1, MAX_FIELDS);
  if (radii && radii.length > fields) refuse('the number of radii in "clearance"', `at most ${fields}`, radii.length);
  const radiusOf = (_: unknown, i: number): number =>
    checkNotNegative('"clearance"', radii ? (radii[i] ?? 0) : clearance);
  const { maxWidth, maxHeight, askedCells, maxCells: mapCells } = map.feature.limits;
  const maxCells = Math.min(mapCells, Math.max(askedCells, Math.floor(SHARED_CELLS / fields)));
  return { fields, clearance: Array.from({ length: fields }, radiusOf), maxWidth, maxHeight, maxCells };
}

/** Makes the plugin that steers entities with `Navigate` toward those with `Goal`, around the walls of a map. */
export function navigation(map: Tilemap, options: NavigationOptions = {}): Navigation {
  const limits = limitsOf(map, options);
  const feature: Feature<Navigator, Shared> = defineFeature<Navigator, Shared>({
    name: 'navigation',
    requires: [map],
    limits,
    components: [Goal, Navigate],
    memory: [navigationMemory],
    kernels: navigationKernels,
    systems: [system],
    attach: (context) => ({
      grid: context.get(map.feature),
      kernels: context.heap.kernelsOf(navigationKernels),
      finder: new PathFinder(context.get(map.feature)),
      settling: new Settling(context, context.get(map.feature)),
    }),
    start(simulation) {
      const state = simulation.get(map.feature);
      state.limits = { ...state.limits, maxCells: limits.maxCells };
      return new Navigator(simulation, state, simulation.context.get(feature).settling, limits);
    },
    steps: [
      { name: 'updateFields', at: system, reads: [WorldTransform], run: (navigator) => navigator.updateFields() },
      { name: 'steer', at: system, writes: [Velocity], run: (navigator) => navigator.steer() },
      { name: 'settle', at: collision, run: (navigator) => navigator.settle() },
    ],
    reset: (navigator) => navigator.reset(),
    save: saveFields,
    read: readFields,
  });

  const sharedOf = (from: WorldOrTick): Shared => contextOf(from).get(feature);

  function groundFor({ grid }: Shared, start: Waypoint, end: Waypoint, options: { radius?: number }): Ground {
    for (const axis of ['x', 'y'] as const) {
      checkFinite(`start.${axis}`, start?.[axis]);
      checkFinite(`end.${axis}`, end?.[axis]);
    }
    if (grid.memory.isometric[0]) throw notOrthogonal();
    return new Ground(grid, checkNotNegative('"radius"', checkKeys('a path query', options, ['radius']).radius ?? 0));
  }

  const methods: Omit<Navigation, keyof Plugin> = {
    system,
    distance(from, field, x, y) {
      checkInteger('the field', field, 0, limits.fields - 1);
      return sharedOf(from).kernels.distanceAt(field, checkFinite('x', x), checkFinite('y', y));
    },
    findPath(from, start, end, options = {}) {
      const shared = sharedOf(from);
      const { grid, finder } = shared;
      const ground = groundFor(shared, start, end, options);
      const isInWall = grid.width > 0 && grid.read(WALLS, grid.cellAt(0, end.x, end.y), grid.cellAt(1, end.x, end.y));
      const goesToSide = isInWall && contextOf(from).settings.rules >= 3;
      return goesToSide ? finder.findToSide(ground, start, end) : finder.find(ground, start, end);
    },
    lineOfSight: (from, start, end, options = {}) =>
      groundFor(sharedOf(from), start, end, options).hasSight(start, end),
  };
  return Object.assign(feature, methods);
}
