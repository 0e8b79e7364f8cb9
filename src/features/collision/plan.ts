// Decides an index's groups and their grids. Any plan finds the same contacts; a good one finds them sooner.
import { CELLS_PER_MEMBER } from './memory.ts';
import { COLLIDER_QUANTA, MAX_GROUPS } from './kernels/format.ts';
import { countAloofFilters, spreadOf, survey, type Kind, type Records, type SizeClass } from './statistics.ts';

export interface GroupPlan {
  filter: number | undefined;
  /** How many members it was planned for. */
  count: number;
  /** The largest half extent that it takes, and quanta to a world unit. */
  reach: number;
  scale: number;
  cells: number;
  rowStep: number;
  layerStep: number;
}

/** What earlier plans taught. */
export interface Advice {
  /** Room for colliders to grow, as a factor. */
  slack: number;
  /** How many plans in a row have left cells crowded, and by what factor to narrow them. */
  attempt: number;
  narrowing: number;
}

const MIN_CELLS = 64;
/** Fewer colliders than this do not repay a group of their own. */
const MIN_KIND_COUNT = 64;
/** Every two kinds that meet cost a search, so only a crowded index gets many. */
const FEW_KINDS = 4;
const MANY_KINDS = 24;
/** A search across groups costs about as much as this many extra candidates within one. */
const SEARCH_COST = 16;

/** The last group of every plan: one cell, for colliders that have outgrown the others. */
export const LEFTOVERS: GroupPlan = {
  filter: undefined,
  count: 0,
  reach: Infinity,
  scale: 0,
  cells: MIN_CELLS,
  rowStep: 3,
  layerStep: 11,
};

export function planGroups(records: Records, advice: Advice): GroupPlan[] {
  const dimensions = records.depths ? 3 : 2;
  // Colliders that meet their own kind lose little by sharing a grid. Those that do not would be tested in vain.
  const filters = [...countAloofFilters(records)]
    .filter(([, count]) => count >= MIN_KIND_COUNT)
    .sort((a, b) => b[1] - a[1])
    .slice(0, advice.attempt > 0 ? MANY_KINDS : FEW_KINDS)
    .map(([filter]) => filter);
  const kinds = survey(records, filters).filter((kind) => kind.count > 0);
  const maxLevels = Math.floor((MAX_GROUPS - 1) / kinds.length);
  return [...kinds.flatMap((kind) => planKind(kind, dimensions, maxLevels, advice)), LEFTOVERS];
}

function planKind(kind: Kind, dimensions: number, maxLevels: number, advice: Advice): GroupPlan[] {
  const spreads = kind.samples.slice(0, dimensions).map(spreadOf);
  const spacing = (spreads.reduce((volume, spread) => volume * spread) / kind.count) ** (1 / dimensions);
  // Cells far narrower than the spacing would only make queries cross more of them.
  const leastReach = (spacing * (kind.filter === undefined ? 0.25 : 0.5)) / advice.narrowing;

  return levelsOf(kind.sizes, leastReach, dimensions, maxLevels).map(({ count, reach: largest }) => {
    const reach = Math.min(Math.max(largest * advice.slack, leastReach), 3.4e38);
    const cells = 2 ** Math.ceil(Math.log2(Math.max(count * CELLS_PER_MEMBER, MIN_CELLS)));
    const steps = stepsFor(
      cells,
      spreads.map((spread) => spread / (2 * reach) + 1),
      advice.attempt,
    );
    return { filter: kind.filter, count, reach, scale: COLLIDER_QUANTA / (2 * reach), cells, ...steps };
  });
}

/** Joins neighbouring size classes, from the smallest up, where one wider grid is cheaper than two. */
function levelsOf(sizes: SizeClass[], leastReach: number, dimensions: number, maxLevels: number): SizeClass[] {
  const levels: SizeClass[] = [];
  for (const size of sizes.filter(Boolean)) {
    const level = levels.at(-1);
    const extraCandidates = level ? level.count * (size.reach / Math.max(level.reach, leastReach)) ** dimensions : 0;
    if (level && (size.reach <= leastReach || extraCandidates <= SEARCH_COST * size.count || level.count < 16)) {
      level.count += size.count;
      level.reach = size.reach;
    } else {
      levels.push({ ...size });
    }
  }
  while (levels.length > maxLevels) {
    const counts = levels.slice(0, -1).map((level) => level.count);
    const smallest = counts.indexOf(Math.min(...counts));
    levels[smallest + 1].count += levels[smallest].count;
    levels.splice(smallest, 1);
  }
  return levels;
}

/** Shapes the table like the colliders' spread, in cells, so that a compact world does not wrap onto itself. */
function stepsFor(cells: number, widths: number[], attempt: number): Pick<GroupPlan, 'rowStep' | 'layerStep'> {
  const zoom = (cells / widths.reduce((volume, width) => volume * width)) ** (1 / widths.length);
  // Clusters can land on each other by chance. Another attempt shifts them.
  const [columns, rows] = widths.map((width) => width * zoom * (1 + 0.0618 * attempt));
  // A cell's neighbours must all have different keys, so each step is at least three of the last.
  const rowStep = stepNear(columns, 3, cells / (widths.length === 3 ? 12 : 4));
  return { rowStep, layerStep: widths.length === 3 ? stepNear(rowStep * rows, 3 * rowStep, cells / 3) : 0 };
}

/** A step that is 3 modulo 8 spreads straight and diagonal lines of colliders over the whole table. */
function stepNear(wanted: number, least: number, most: number): number {
  const eighths = (value: number): number => (value - 3) / 8;
  const step =
    8 * Math.min(Math.max(Math.round(eighths(wanted)), Math.ceil(eighths(least))), Math.floor(eighths(most))) + 3;
  return Math.max(step, least);
}
