// The chart of docs/performance.md: a tick of `swarm` against the entity count, with both axes logarithmic.
import { formatNumber } from '../harness/format.ts';
import type { TrialReport } from '../harness/report.ts';

const [WIDTH, HEIGHT] = [760, 420];
const PLOT = { left: 78, right: 610, top: 52, bottom: 366 };
const BUDGET_MS = 1000 / 60;
const LABEL_GAP = 16;
const OWN_COLOURS = ['#45f0e0', '#5ab8ff', '#8f9bff', '#9be564'];
const PEER_COLOURS = ['#ffb454', '#ff6b9d', '#e58cff'];
/** Leaves out the variants, such as "Shoal, 2 threads, reading contacts". */
const PLAIN_STEP = /^Shoal, \d+ threads?$/;

interface Line {
  name: string;
  colour: string;
  points: { entities: number; ms: number }[];
}

function linesOf(trials: TrialReport[], peer: boolean, colours: string[]): Line[] {
  const timings = trials.flatMap(({ entities, timings }) => timings.map((timing) => ({ ...timing, entities })));
  const wanted = timings.filter((timing) => (peer ? timing.peer : PLAIN_STEP.test(timing.name)));
  const names = [...new Set(wanted.map(({ name }) => name))];
  return (peer ? names : names.reverse()).map((name, i) => ({
    name,
    colour: colours[i % colours.length],
    points: wanted.filter((timing) => timing.name === name).map((it) => ({ entities: it.entities!, ms: it.median })),
  }));
}

/** Spans the whole powers of ten around the values. */
function logAxis(values: number[], from: number, to: number): { ticks: number[]; at(value: number): number } {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const high = Math.max(Math.ceil(Math.log10(Math.max(...values))), low + 1);
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`)),
    at: (value) => Math.round(10 * (from + ((Math.log10(value) - low) / (high - low)) * (to - from))) / 10,
  };
}

function text(x: number, y: number, content: string, attributes = ''): string {
  return `<text x="${x}" y="${y}" ${attributes}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
}

/** Undefined if the run has no finished trial of `swarm`. */
export function drawChart(allTrials: TrialReport[]): string | undefined {
  const trials = allTrials.filter(({ suite, error }) => suite === 'swarm' && !error);
  if (trials.length === 0) return undefined;
  const lines = [...linesOf(trials, false, OWN_COLOURS), ...linesOf(trials, true, PEER_COLOURS)];
  const points = lines.flatMap((line) => line.points);
  const { left, right, top, bottom } = PLOT;
  const sizes = points.map(({ entities }) => entities);
  const x = logAxis(sizes, left, right);
  const y = logAxis([BUDGET_MS, ...points.map(({ ms }) => ms)], bottom, top);

  const grid = [
    ...x.ticks.map((n) => `<path d="M${x.at(n)} ${top}V${bottom}" stroke="#17293d"/>`),
    ...y.ticks.map((ms) => `<path d="M${left} ${y.at(ms)}H${right}" stroke="#17293d"/>`),
    ...x.ticks.map((n) => text(x.at(n), bottom + 20, formatNumber(n), 'text-anchor="middle"')),
    ...y.ticks.map((ms) => text(left - 8, y.at(ms) + 4, `${ms.toLocaleString('en-US')} ms`, 'text-anchor="end"')),
    `<path d="M${left} ${y.at(BUDGET_MS)}H${right}" stroke="#cfeef5" stroke-dasharray="4 5"/>`,
    text(left + 8, y.at(BUDGET_MS) - 7, '60 ticks a second', 'fill="#cfeef5"'),
    text((left + right) / 2, bottom + 41, 'colliding entities', 'text-anchor="middle"'),
  ];
  let lastLabel = -Infinity;
  const topFirst = lines.sort((a, b) => b.points.at(-1)!.ms - a.points.at(-1)!.ms);
  const drawn = topFirst.flatMap(({ name, colour, points }) => {
    const places = points.map(({ entities, ms }) => [x.at(entities), y.at(ms)]);
    const [endX, endY] = places.at(-1)!;
    lastLabel = Math.max(endY + 4, lastLabel + LABEL_GAP);
    return [
      `<polyline points="${places.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      ...places.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3.5" fill="${colour}"/>`),
      text(endX + 10, lastLabel, name, `fill="${colour}" stroke="#06111f" stroke-width="4" paint-order="stroke"`),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" width="${WIDTH}" font-family="system-ui, sans-serif" font-size="13" fill="#8aa6bd">`,
    `<rect width="${WIDTH}" height="${HEIGHT}" rx="8" fill="#06111f"/>`,
    text(left, 31, 'Median time of one tick of swarm. Lower is faster.', 'font-size="16" fill="#cfeef5"'),
    ...grid,
    ...drawn,
    '</svg>\n',
  ].join('\n');
}
