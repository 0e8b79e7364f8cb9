// Shows a search for the limit: its progress, its answers, and time against count for each thread count.
import type uPlot from 'uplot';
import { find, write } from './page.ts';
import { axis, COLOURS, drawBudget, fittedPlot } from './plots.ts';
import { aliveAtLimit, BUDGET_MS, limitOf, nextCount, type Probe } from './search.ts';
import { formatCount, MAX_ENTITIES, MIN_ENTITIES } from './settings.ts';

/** About how many probes one thread count takes. */
const USUAL_PROBES = 7;

export const threadsOf = (count: number): string => `${count} ${count === 1 ? 'thread' : 'threads'}`;

function answer(probes: Probe[]): string {
  if (nextCount(probes) !== undefined) return '…';
  const limit = limitOf(probes);
  if (limit === 0) return `under ${MIN_ENTITIES}`;
  return `${limit === MAX_ENTITIES ? 'over ' : ''}${formatCount(aliveAtLimit(probes))}`;
}

let removePlot = (): void => {};

find('#limit button').onclick = () => (find('#limit').hidden = true);

/** On a phone, the buttons that ask for it are a screen further down. */
export function showLimitPanel(): void {
  find('#limit').hidden = false;
  find('main').scrollIntoView({ block: 'nearest' });
}

/** Opens the panel afresh. Returns a function that shows the probes so far, and a line on what is happening. */
export function openLimitPanel(threadCounts: number[]): (probes: Probe[], step: string, ended?: boolean) => void {
  showLimitPanel();
  removePlot();
  const colourOf = (i: number): string => COLOURS[i % COLOURS.length];
  const [plot, remove] = fittedPlot(find('#limit-plot'), {
    height: 230,
    scales: {
      x: { time: false, range: (_plot, _min, max) => [0, 1.05 * max || 1] },
      y: { range: (_plot, _min, max) => [0, 1.1 * Math.max(max, BUDGET_MS)] },
    },
    axes: [axis({ size: 22, label: 'entities' }), axis({ size: 42, label: 'median ms per tick' })].map((options) => ({
      ...options,
      labelSize: 18,
      labelFont: '12px system-ui, sans-serif',
    })),
    series: [
      {},
      ...threadCounts.map((_, i) => ({
        stroke: colourOf(i),
        width: 2,
        spanGaps: true,
        points: { show: true, size: 6, fill: colourOf(i) },
      })),
    ],
    hooks: { draw: [drawBudget] },
  });
  removePlot = remove;

  return (probes, step, ended = false) => {
    const groups = threadCounts.map((threads) => probes.filter((probe) => probe.threads === threads));
    const done = groups.map((group) => (nextCount(group) ? Math.min(group.length / USUAL_PROBES, 0.9) : 1));
    write('#limit-step', step);
    Object.assign(find('#limit progress'), { hidden: ended, value: done.reduce((a, b) => a + b) / done.length });
    const items = groups.map((group, i) => {
      const item = document.createElement('li');
      item.textContent = `${threadsOf(threadCounts[i])}: ${answer(group)}`;
      item.style.color = colourOf(i);
      return item;
    });
    find('#limit ul').replaceChildren(...items);

    const counts = [...new Set(probes.map(({ entities }) => entities))].sort((a, b) => a - b);
    const lines = groups.map((group) =>
      counts.map((n) => group.findLast((probe) => probe.entities === n)?.medianMs ?? null),
    );
    plot.setData([counts, ...lines] as uPlot.AlignedData);
  };
}
