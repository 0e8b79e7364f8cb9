// What effects cost the tick, the packing and the page's thread. effects/page.ts says what is timed.
import { ALIVE, BURSTS, PACKED_EFFECTS } from '../effects/games.ts';
import type * as EffectsPage from '../effects/page.ts';
import { inChromium } from '../harness/chromium.ts';
import { formatNumber } from '../harness/format.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, TWO } from '../harness/worlds.ts';

const PAGE = '/bench/effects/page.ts';
const NUMBERS = 10_000;

type Sizes = [entities: number, threads: number, samples: number];

function checkInk(own: number, peer: number, tolerance: number): void {
  if (Math.abs(own / peer - 1) < tolerance) return;
  throw new Error(`The pictures disagree: Shoal's has ${own} pixels of ink, and the peer's ${peer}.`);
}

function measureParticles(bench: Recorder, sizes: Sizes): Promise<void> {
  return inChromium<typeof EffectsPage>(PAGE, async (page, version) => {
    const [ticks, frames] = await page.evaluate(({ sampleParticles }, sizes) => sampleParticles(...sizes), sizes);
    const [bare, drawn, peer] = frames;
    if (drawn.ink <= bare.ink) throw new Error('No particles were drawn.');
    const compare = (name: string, [without, given]: number[][]): void => {
      const [none, some] = [bench.timing(`No particles, ${name}`, without), bench.timing(`Shoal, ${name}`, given)];
      if (peer) bench.figure(`added to the ${name}`, 1000 * (some.median - none.median), 'µs');
      else bench.ratio(`against none, ${name}`, some, none, { atMost: 1.1 });
    };
    compare('tick', [ticks[0].tickMs, ticks[1].tickMs]);
    compare('packing', [ticks[0].packMs, ticks[1].packMs]);
    compare('main thread', [bare.ms, drawn.ms]);
    bench.note(`Chromium ${version}, with ${BURSTS} bursts a tick. The rasteriser's time is not counted.`);
    if (!peer) return;
    checkInk(drawn.ink, peer.ink, 0.25);
    const own = bench.timings.at(-1)!;
    bench.ratio('speed against ParticleContainer', bench.timing('ParticleContainer, main thread', peer.ms, true), own);
    bench.note('The peer moves and fades squares in a plain loop. Shoal does that on the GPU, for discs.');
  });
}

function measureNumbers(bench: Recorder, sizes: Sizes): Promise<void> {
  return inChromium<typeof EffectsPage>(PAGE, async (page, version) => {
    const [ticks, [ours, theirs]] = await page.evaluate(({ sampleNumbers }, sizes) => sampleNumbers(...sizes), sizes);
    if (ticks.sprites !== 3 * NUMBERS) throw new Error(`${ticks.sprites} digits were drawn.`);
    checkInk(ours.ink, theirs.ink, 0.05);
    const own = bench.timing('Shoal, main thread', ours.ms);
    const peer = bench.timing('BitmapText, main thread', theirs.ms, true);
    bench.timing(`Shoal, packing on ${sizes[1]} workers`, ticks.packMs);
    bench.ratio('speed against BitmapText', peer, own, { atLeast: 10 });
    bench.note(`Chromium ${version}. Every number changes in every frame. The rasteriser's time is not counted.`);
  });
}

function measurePacking(bench: Recorder, sizes: Sizes): Promise<void> {
  return inChromium<typeof EffectsPage>(PAGE, async (page, version) => {
    const all = await page.evaluate(({ samplePacking }, sizes) => samplePacking(...sizes), sizes);
    ['no effect', ...PACKED_EFFECTS].forEach((name, i) => {
      if (all[i].sprites < sizes[0]) throw new Error(`With ${name}, only ${all[i].sprites} sprites were in view.`);
      bench.timing(`Packing, ${name}`, all[i].packMs);
    });
    bench.note(`Chromium ${version}, on ${sizes[1]} workers. Every sprite is in view and has the effect.`);
  });
}

export default defineSuite({
  description: "Particles beside pixi's ParticleContainer, numbers beside its BitmapText, and the packing of the rest.",
  trials({ sizes = [HEADLINE], threads = [TWO], full }) {
    const [workers, frames] = [Math.max(...threads), full ? 45 : 15];
    const particles = `${formatNumber(ALIVE)} particles`;
    return [
      ...sizes.map((entities) => ({
        title: `${particles} over a swarm of ${formatNumber(entities)}`,
        entities,
        run: (bench: Recorder) => measureParticles(bench, [entities, workers, frames]),
      })),
      { title: `${particles} alone`, run: (bench) => measureParticles(bench, [0, workers, frames]) },
      { title: `${formatNumber(NUMBERS)} numbers`, run: (bench) => measureNumbers(bench, [NUMBERS, workers, frames]) },
      ...sizes.map((entities) => ({
        title: `packing ${formatNumber(entities)} sprites`,
        entities,
        run: (bench: Recorder) => measurePacking(bench, [entities, workers, 4 * frames]),
      })),
    ];
  },
});
