// Decides an index's groups and their grids. Any plan finds the same contacts; a good one finds them sooner.
import { CELLS_PER_MEMBER } from './memory.ts';
import { MAX_GROUPS, MIN_CELLS } from './kernels/format.ts';
import { commonest, splitByLayer } from './layer-split.ts';
import { countFilters, countThinShapes, splitIntoPopulations, spreadOf } from './statistics.ts';
import type { FilterTest, Population, Records, SizeClass } from './statistics.ts';

/** Which colliders a group takes, and how far they spread. Each array has a number for each axis. */
export interface GroupPlan {
  test: FilterTest;
  /** How many members it was planned for. */
  count: number;
  /** The largest half extent that it takes. */
  reach: number[];
  spread: number[];
}

/** The table of a group's cells. format.ts says how a cell finds its place in it. */
interface CellTable {
  cells: number;
  rowStep: number;
  layerStep: number;
}

/** What the index has learnt from earlier plans and from queries. */
export interface PlanHints {
  /** Room for colliders to grow, as a factor. */
  slack: number;
  /** How many plans in a row have left cells crowded, and by what factor to narrow them. */
  attempt: number;
  narrowing: number;
  /** Whether some feature searches for pairs even among colliders whose layers ignore each other. */
  pairsAllLayers: boolean;
  /** The layers that queries tell apart. */
  sought: number;
}

const MAX_REACH = 3.4e38;
/** Every two groups that meet cost a search, so only a crowded index gets many. */
const FEW_LAYERS_APART = 4;
const MANY_LAYERS_APART = 24;
const MAX_THIN_SHAPES = 12;
/** A search across groups costs about as much as this many extra candidates within one. */
const SEARCH_COST = 16;
const ANY_FILTER: FilterTest = { care: 0, value: 0, count: 0 };

const product = (factors: number[]): number => factors.reduce((total, factor) => total * factor);

/** A group for any collider up to a size, which is expected to stay all but empty. */
function spareGroup(reach: number, dimensions: number): GroupPlan {
  const each = (value: number): number[] => new Array<number>(dimensions).fill(value);
  return { test: ANY_FILTER, count: 0, reach: each(reach), spread: each(0) };
}

/** The last group of every plan: one cell, for colliders that have outgrown the others. */
export const leftovers = (dimensions: number): GroupPlan => spareGroup(Infinity, dimensions);

/** The groups in the order in which a collider tries them. */
export function planGroups(records: Records, hints: PlanHints): GroupPlan[] {
  const dimensions = records.depths ? 3 : 2;
  const isCrowded = hints.attempt > 0;
  const tests = splitByLayer(countFilters(records), isCrowded ? MANY_LAYERS_APART : FEW_LAYERS_APART, hints.sought);
  const maxGroups = MAX_GROUPS - 2;
  // Long, thin boxes crowd square cells without touching, so they get cells of their own proportions.
  const maxThinShapes = Math.min(MAX_THIN_SHAPES, Math.floor(maxGroups / tests.length) - 1);
  const thinShapes = isCrowded ? commonest(countThinShapes(records), maxThinShapes) : [];
  const populations = splitIntoPopulations(records, tests, thinShapes);
  const maxLevels = Math.floor(maxGroups / populations.length);
  const groups = populations
    .flatMap((population) => planPopulation(population, maxLevels, hints))
    .sort((a, b) => tests.indexOf(a.test) - tests.indexOf(b.test) || product(a.reach) - product(b.reach));
  // Colliders in a layer that is new to the index wait here, until there are enough for a new plan.
  const newcomers = spareGroup(Math.max(1, ...groups.flatMap(({ reach }) => reach)), dimensions);
  return [...groups, ...(tests.length > 1 ? [newcomers] : []), leftovers(dimensions)];
}

function planPopulation({ test, count, sizes, samples }: Population, maxLevels: number, hints: PlanHints): GroupPlan[] {
  const spread = samples.map(spreadOf);
  const spacing = (product(spread) / count) ** (1 / spread.length);
  // Cells far narrower than the spacing would only make queries cross more of them. Colliders that ignore each other
  // are only ever searched from outside, which wider cells suit.
  const ignoreEachOther = test.care >>> 16 !== 0 && !hints.pairsAllLayers;
  const leastReach = (spacing * (ignoreEachOther ? 0.5 : 0.25)) / hints.narrowing;
  return levelsOf(sizes, leastReach, maxLevels).map((level) => ({
    test,
    count: level.count,
    reach: level.reach.map((reach) => Math.min(Math.max(reach * hints.slack, leastReach), MAX_REACH)),
    spread,
  }));
}

/** Joins neighbouring size classes, from the smallest up, where one wider grid is cheaper than two. */
function levelsOf(sizes: SizeClass[], leastReach: number, maxLevels: number): SizeClass[] {
  const cellVolume = ({ reach }: SizeClass): number => product(reach.map((value) => Math.max(value, leastReach)));
  const joined = (a: SizeClass, b: SizeClass): SizeClass => ({
    count: a.count + b.count,
    reach: a.reach.map((reach, axis) => Math.max(reach, b.reach[axis])),
  });
  const levels: SizeClass[] = [];
  for (const size of sizes.filter(Boolean)) {
    const level = levels.at(-1);
    const growth = level ? cellVolume(joined(level, size)) / cellVolume(level) : 0;
    if (level && (growth <= 1 || level.count * growth <= SEARCH_COST * size.count || level.count < 16)) {
      levels.splice(-1, 1, joined(level, size));
    } else {
      levels.push(size);
    }
  }
  while (levels.length > maxLevels) {
    const counts = levels.slice(0, -1).map((level) => level.count);
    const smallest = counts.indexOf(Math.min(...counts));
    levels.splice(smallest, 2, joined(levels[smallest], levels[smallest + 1]));
  }
  return levels;
}

/** Shapes the table like the colliders' spread, in cells, so that a compact world does not wrap onto itself. */
export function tableFor({ count, reach, spread }: GroupPlan, attempt: number): CellTable {
  const cells = 2 ** Math.ceil(Math.log2(Math.max(count * CELLS_PER_MEMBER, MIN_CELLS)));
  const widths = spread.map((width, axis) => width / (2 * reach[axis]) + 1);
  const zoom = (cells / product(widths)) ** (1 / widths.length);
  // Clusters can land on each other by chance. Another attempt shifts them.
  const [columns, rows] = widths.map((width) => width * zoom * (1 + 0.0618 * attempt));
  // A cell's neighbours must all have different keys, so each step is at least three of the last.
  const rowStep = stepNear(columns, 3, cells / (widths.length === 3 ? 12 : 4));
  return { cells, rowStep, layerStep: widths.length === 3 ? stepNear(rowStep * rows, 3 * rowStep, cells / 3) : 0 };
}

/** A step that is 3 modulo 8 spreads straight and diagonal lines of colliders over the whole table. */
function stepNear(wanted: number, least: number, most: number): number {
  const eighths = (value: number): number => (value - 3) / 8;
  const step =
    8 * Math.min(Math.max(Math.round(eighths(wanted)), Math.ceil(eighths(least))), Math.floor(eighths(most))) + 3;
  return Math.max(step, least);
}
