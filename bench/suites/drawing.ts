// The page's thread per frame, beside pixi's ParticleContainer. drawing/page.ts says what is timed.
import type * as DrawingPage from '../drawing/page.ts';
import { inChromium } from '../harness/chromium.ts';
import { entitiesOf } from '../harness/format.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, TWO } from '../harness/worlds.ts';

const WARM_UP_FRAMES = 12;
/** The two round a vertex differently now and then. */
const MAX_DIFFERENT_SHARE = 0.02;

function measure(bench: Recorder, entities: number, threads: number, frames: number): Promise<void> {
  return inChromium<typeof DrawingPage>('/bench/drawing/page.ts', async (page, version) => {
    const renderer = await page.evaluate(({ start }, size) => start(size[0], size[1]), [entities, threads]);
    bench.progress('warming up');
    await page.evaluate(({ sample }, count) => sample(count), WARM_UP_FRAMES);
    bench.progress(`drawing ${frames} frames each`);
    const samples = await page.evaluate(({ sample }, count) => sample(count), frames);
    const { sprites, lit, different } = await page.evaluate(({ compare }) => compare());
    if (sprites !== entities || lit === 0 || different > lit * MAX_DIFFERENT_SHARE) {
      throw new Error(`The pictures disagree: ${sprites} sprites, and ${different} pixels of ${lit} differ.`);
    }

    const own = bench.timing('Shoal, main thread', samples.shoal);
    const peer = bench.timing('ParticleContainer, main thread', samples.particles, true);
    bench.timing(`Shoal, packing on ${threads} workers`, samples.packing);
    bench.ratio('speed against ParticleContainer', peer, own, entities === HEADLINE ? { atLeast: 10 } : undefined);
    bench.note(`Chromium ${version} on ${renderer}. The rasteriser's time is not counted.`);
    bench.note('Neither uploads sizes or colours, which do not change here. Shoal also uploads angles and steps.');
  });
}

export default defineSuite({
  description: "The main thread's time for a frame of moving sprites, beside pixi's ParticleContainer, in Chromium.",
  trials: ({ sizes = [HEADLINE], threads = [TWO], full }) =>
    sizes.map((entities) => ({
      title: entitiesOf(entities),
      entities,
      run: (bench) => measure(bench, entities, Math.max(...threads), full ? 90 : 30),
    })),
});
