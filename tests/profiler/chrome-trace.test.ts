import { toChromeTrace } from 'shoal-engine/profiler';
import { expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';

test('a trace has a named track for the systems and for each thread, with slices in microseconds that meet', () => {
  const span = (kind, start, end) => ({ kind, name: kind, system: 'steer', start, end, items: 0 });
  const { traceEvents } = JSON.parse(
    toChromeTrace({
      tick: 7,
      ms: 2,
      systems: [{ name: 'steer', start: 0, end: 2 }],
      threads: [[span('parallel', 0, 1.0006), span('serial', 1.0006, 2)], [span('wait', 0, 2)]],
    }),
  );
  const tracks = traceEvents.filter((event) => event.name === 'thread_name');
  const slicesOf = ({ tid }) =>
    traceEvents.filter((it) => it.ph === 'X' && it.tid === tid).map(({ name, ts, dur }) => `${name} ${ts}+${dur}`);
  expect(Object.fromEntries(tracks.map((track) => [track.args.name, slicesOf(track)]))).toEqual({
    systems: ['steer 0+2000'],
    lead: ['parallel 0+1001', 'serial 1001+999'],
    'helper 1': ['wait 0+2000'],
  });
});

test('a promise of a profile is refused', () => {
  expect(() => toChromeTrace(Promise.resolve())).toThrow(shoalError('INVALID_ARGUMENT', /profile/));
});
