// The panel's two pictures, as plain elements: a bar for each system, and a lane for each thread.
import type { Span, ThreadSpan, TickProfile } from '../core/threads/timeline.ts';
import { threadName } from './chrome-trace.ts';

const COLOURS = ['#45f0e0', '#ffb454', '#8f9bff', '#ff6b9d', '#9be564', '#5ab8ff', '#e58cff', '#ffe066'];
const ENGINE_COLOUR = '#7890a8';
/** A span with less of the tick than this would not fill a pixel. */
const VISIBLE_SHARE = 0.001;

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const lengthOf = (span: Span): number => span.end - span.start;
const total = (spans: Span[]): number => spans.reduce((sum, span) => sum + lengthOf(span), 0);
const percent = (share: number): string => `${(100 * (share || 0)).toFixed(2)}%`;

export function formatMs(ms: number): string {
  return `${ms.toFixed(ms < 100 ? 2 : 0)} ms`;
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/** A colour for each name in a tick, in the order of their turns. */
export function coloursOf({ systems }: TickProfile): Map<string, string> {
  const colours = new Map<string, string>();
  let next = 0;
  for (const { name } of systems) {
    if (!colours.has(name)) colours.set(name, name.startsWith('(') ? ENGINE_COLOUR : COLOURS[next++ % COLOURS.length]);
  }
  return colours;
}

/** Each system's median over `recent`. */
export function systemRows(recent: TickProfile[], colours: Map<string, string>): HTMLElement[] {
  const tickMs = median(recent.map((profile) => profile.ms));
  return [...colours].map(([name, colour]) => {
    const ms = median(recent.map(({ systems }) => total(systems.filter((span) => span.name === name))));
    const bar = element('i', '');
    Object.assign(bar.style, { width: percent(Math.min(ms / tickMs, 1)), background: colour });
    const label = element('span', 'name', name);
    label.title = name;
    return element('div', 'row system', label, element('span', 'bar', bar), element('span', 'value', formatMs(ms)));
  });
}

function block(span: ThreadSpan, tickMs: number, colour: string): HTMLElement {
  const made = element('i', span.kind);
  Object.assign(made.style, { left: percent(span.start / tickMs), width: percent(lengthOf(span) / tickMs) });
  if (span.kind !== 'wait') made.style.backgroundColor = colour;
  const what = span.kind === 'parallel' ? `${span.name} × ${span.items}` : span.kind;
  made.title = `${span.system}: ${what}, ${formatMs(lengthOf(span))}`;
  return made;
}

export function threadRows({ threads, ms }: TickProfile, colours: Map<string, string>): HTMLElement[] {
  return threads.map((spans, thread) => {
    const visible = spans.filter((span) => lengthOf(span) > ms * VISIBLE_SHARE);
    const lane = element('span', 'lane', ...visible.map((span) => block(span, ms, colours.get(span.system)!)));
    const busy = total(spans.filter((span) => span.kind !== 'wait')) / ms || 0;
    const value = element('span', 'value', `${Math.round(100 * busy)}% busy`);
    return element('div', 'row thread', element('span', 'name', threadName(thread)), lane, value);
  });
}
