// The live plots, and what they share with the plot of "Find my limit".
import uPlot from 'uplot';
import { WINDOW_SECONDS, type History } from './history.ts';
import { formatMs } from './page.ts';
import { BUDGET_MS } from './search.ts';
import { formatCount } from './settings.ts';

export const COLOURS = ['#45f0e0', '#ffb454', '#8f9bff', '#ff6b9d', '#9be564', '#5ab8ff', '#e58cff'];
const HEIGHT = 76;

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export function axis(options: uPlot.Axis = {}): uPlot.Axis {
  return {
    stroke: '#8aa6bd',
    font: '12px ui-monospace, Menlo, Consolas, monospace',
    grid: { stroke: '#17293d', width: 1 },
    ticks: { show: false },
    values: (_, splits) => splits.map((value) => (value === null ? '' : compact.format(value))),
    ...options,
  };
}

/** Draws a dashed line at a sixtieth of a second, if that is in view. */
export function drawBudget(plot: uPlot): void {
  const { ctx, bbox } = plot;
  const y = plot.valToPos(BUDGET_MS, 'y', true);
  if (!(y >= bbox.top && y <= bbox.top + bbox.height)) return;
  ctx.save();
  ctx.strokeStyle = '#cfeef599';
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([4 * devicePixelRatio]);
  ctx.beginPath();
  ctx.moveTo(bbox.left, y);
  ctx.lineTo(bbox.left + bbox.width, y);
  ctx.stroke();
  ctx.restore();
}

/** A plot as wide as its parent. Returns it with a function that removes it. */
export function fittedPlot(parent: HTMLElement, options: Omit<uPlot.Options, 'width'>): [uPlot, () => void] {
  const plot = new uPlot(
    { width: parent.clientWidth, legend: { show: false }, cursor: { show: false }, ...options },
    undefined,
    parent,
  );
  const observer = new ResizeObserver(() => plot.setSize({ width: parent.clientWidth, height: options.height }));
  observer.observe(parent);
  return [plot, () => (observer.disconnect(), plot.destroy())];
}

const TITLES = {
  tickMs: 'Tick',
  mainThreadMs: 'Main thread',
  frameMs: 'Frame',
  contacts: 'Contacts',
};

function livePlot(parent: HTMLElement, measure: keyof typeof TITLES, colour: string): (history: History) => void {
  const isTime = measure !== 'contacts';
  const format = isTime ? formatMs : formatCount;
  const [section, heading, summary, holder] = ['section', 'h2', 'output', 'div'].map((tag) =>
    document.createElement(tag),
  );
  summary.ariaLive = 'off';
  heading.append(TITLES[measure], summary);
  section.append(heading, holder);
  parent.append(section);
  const [plot] = fittedPlot(holder, {
    height: HEIGHT,
    padding: [8, 0, 7, 0],
    scales: {
      x: {
        time: false,
        range: (_plot, _min, max) => [Math.max(max - WINDOW_SECONDS, 0), Math.max(max, WINDOW_SECONDS)],
      },
      y: { range: (_plot, _min, max) => [0, 1.1 * max || 1] },
    },
    axes: [{ show: false }, axis({ size: 46, space: 22 })],
    series: [{}, { stroke: colour, fill: `${colour}22`, width: 1.25, points: { show: false } }],
    hooks: { draw: isTime ? [drawBudget] : [] },
  });
  return (history) => {
    const spread = history.spread(measure);
    summary.textContent = spread ? `median ${format(spread.median)} · p99 ${format(spread.p99)}` : '';
    plot.setData([history.column('seconds'), history.column(measure)]);
  };
}

/** Returns a function that shows a history in all of them. */
export function addLivePlots(parent: HTMLElement): (history: History) => void {
  const plots = (Object.keys(TITLES) as (keyof typeof TITLES)[]).map((measure, i) =>
    livePlot(parent, measure, COLOURS[i]),
  );
  return (history) => plots.forEach((show) => show(history));
}
