// A large tile map against a small one, with the same movers, edits and view.
import { inChromium } from '../harness/chromium.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { TWO } from '../harness/worlds.ts';
import type * as MapPage from '../tilemap/page.ts';

const SIDES = [128, 2048];

function measure(bench: Recorder, threads: number, frames: number): Promise<void> {
  return inChromium<typeof MapPage>('/bench/tilemap/page.ts', async (page, version) => {
    bench.progress(`drawing ${frames} frames each`);
    const [small, large] = await page.evaluate(
      ({ sample }, [sides, threads, frames]) => sample(sides, threads, frames),
      [SIDES, threads, frames] as const,
    );
    if (small.picture === 0 || small.picture !== large.picture)
      throw new Error('The two maps do not show the same picture.');
    for (const [key, name] of [
      ['tickMs', 'tick'],
      ['mainThreadMs', 'main thread'],
    ] as const) {
      const [ofSmall, ofLarge] = [small, large].map((samples, i) =>
        bench.timing(`${SIDES[i]} × ${SIDES[i]}, ${name}`, samples[key]),
      );
      bench.ratio(`large against small, ${name}`, ofLarge, ofSmall, { atMost: 1.2 });
    }
    bench.note(
      `Chromium ${version}, on ${threads} workers. A wall and a tile change in every tick. The rasteriser's time is not counted.`,
    );
  });
}

export default defineSuite({
  description: "The tick and the main thread's time for a map of 2,048 × 2,048 cells, beside one of 128 × 128.",
  trials: ({ threads = [TWO], full }) => [
    { title: '2,048 against 128', run: (bench) => measure(bench, Math.max(...threads), full ? 300 : 100) },
  ],
});
