// A profiled tick in the Trace Event Format: one track for the systems, and one for each thread.
import { refuse } from '../core/checks.ts';
import type { Span, TickProfile } from '../core/threads/timeline.ts';

const PROCESS = 1;
const SYSTEMS_TRACK = 1;
const FIRST_THREAD_TRACK = 2;

export function threadName(thread: number): string {
  return thread === 0 ? 'lead' : `helper ${thread}`;
}

/** The format counts microseconds. Whole ones add up exactly, so that neighbours never seem to overlap. */
function slice(tid: number, cat: string, { name, start, end }: Span, args: object): object {
  const ts = Math.round(start * 1000);
  return { ph: 'X', pid: PROCESS, tid, cat, name, ts, dur: Math.round(end * 1000) - ts, args };
}

function track(tid: number, name: string): object[] {
  return [
    { ph: 'M', pid: PROCESS, tid, name: 'thread_name', args: { name } },
    { ph: 'M', pid: PROCESS, tid, name: 'thread_sort_index', args: { sort_index: tid } },
  ];
}

/** The world's `tick` once the profiled tick has ended. That is what a page shows beside the profile. */
export const tickCountOf = (profile: TickProfile): number => profile.tick + 1;

/** A tick from `world.profile()` or `app.profile()`, as the text of a `.json` file that Perfetto opens. */
export function toChromeTrace(profile: TickProfile): string {
  if (!Array.isArray(profile?.threads)) refuse('the profile', 'what profile() gave', profile);
  const { systems, threads } = profile;
  const tick = tickCountOf(profile);
  const traceEvents = [
    { ph: 'M', pid: PROCESS, name: 'process_name', args: { name: `Shoal, tick ${tick}` } },
    ...track(SYSTEMS_TRACK, 'systems'),
    ...systems.map((span) => slice(SYSTEMS_TRACK, 'system', span, { tick })),
    ...threads.flatMap((spans, thread) => {
      const tid = FIRST_THREAD_TRACK + thread;
      const slices = spans.map((span) => slice(tid, span.kind, span, { system: span.system, items: span.items }));
      return [...track(tid, threadName(thread)), ...slices];
    }),
  ];
  return JSON.stringify({ displayTimeUnit: 'ms', traceEvents });
}
