// What effects cost the tick, the packing and the page's thread. effects/page.ts says what is timed.
import { ALIVE, BURSTS, LIGHT_RADIUS, PACKED_EFFECTS, SIDE, STAMPS_A_TICK, type Recipe } from '../effects/games.ts';
import type * as EffectsPage from '../effects/page.ts';
import { inChromium } from '../harness/chromium.ts';
import { formatNumber } from '../harness/format.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, TWO } from '../harness/worlds.ts';

const PAGE = '/bench/effects/page.ts';
const NUMBERS = 10_000;
const LIGHTS = 1000;
const PACKING_TARGETS = ['sorting by y', 'health bars'];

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
      const timing = bench.timing(`Packing, ${name}`, all[i].packMs);
      const target = PACKING_TARGETS.includes(name) && sizes[0] === HEADLINE ? { atMost: 2 } : undefined;
      if (i > 0) bench.ratio(`${name} against no effect`, timing, bench.timings[0], target);
    });
    bench.note(`Chromium ${version}, on ${sizes[1]} workers. Every sprite is in view and has the effect.`);
  });
}

/** Gives `report` the ticks and the frames of these games. */
function measureGames(
  bench: Recorder,
  given: Parameters<typeof EffectsPage.sampleGames>,
  report: (ticks: EffectsPage.Ticks[], frames: EffectsPage.Frames[]) => void,
): Promise<void> {
  return inChromium<typeof EffectsPage>(PAGE, async (page, version) => {
    report(...(await page.evaluate(({ sampleGames }, given) => sampleGames(...given), given)));
    bench.note(`Chromium ${version}, on a canvas of ${SIDE} × ${SIDE}.`);
  });
}

function measureMaterial(bench: Recorder, [entities, threads, frames]: Sizes): Promise<void> {
  const recipes: Recipe[] = [
    { entities, effect: 'none' },
    { entities, effect: 'material' },
  ];
  return measureGames(bench, [recipes, threads, { ticks: 4 * frames, frames, warmUp: 4 }], (ticks, drawn) => {
    if (drawn[1].ink === drawn[0].ink) throw new Error('The material changed nothing.');
    const samples = { packing: ticks.map(({ packMs }) => packMs), 'main thread': drawn.map(({ ms }) => ms) };
    for (const [name, [plain, shaded]] of Object.entries(samples)) {
      const [without, given] = [bench.timing(`Plain, ${name}`, plain), bench.timing(`Material, ${name}`, shaded)];
      bench.ratio(`against plain, ${name}`, given, without, entities === HEADLINE ? { atMost: 1.5 } : undefined);
    }
    bench.note("All four numbers of every sprite change in every tick. The rasteriser's time is not counted.");
  });
}

function measureLights(bench: Recorder, threads: number, frames: number): Promise<void> {
  const recipes = [10, LIGHTS].map((count): Recipe => ({ entities: 1000, effect: 'lights', count }));
  return measureGames(bench, [recipes, threads, { ticks: 0, frames, warmUp: 8 }], (_, [few, many]) => {
    if (!(few.ink > 0 && many.ink > 10 * few.ink)) throw new Error(`The lights gave ${few.ink} and ${many.ink}.`);
    const ten = bench.timing('10 lights, main thread', few.ms);
    bench.ratio('against 10, main thread', bench.timing('1,000 lights, main thread', many.ms), ten, { atMost: 1.2 });
    bench.note(`Each light moves, reaches ${LIGHT_RADIUS} pixels and casts shadows from a map's walls.`);
  });
}

function measureLitFrames(bench: Recorder, [entities, threads, frames]: Sizes): Promise<void> {
  const recipes = [1000, entities].flatMap((each) =>
    [0, LIGHTS].map((count): Recipe => ({ entities: each, effect: 'lights', count })),
  );
  return measureGames(bench, [recipes, threads, { ticks: 0, frames, warmUp: 2 }], (_, drawn) => {
    const added = [1000, entities].map((each, i) => {
      const [unlit, lit] = [drawn[2 * i].wholeMs, drawn[2 * i + 1].wholeMs];
      bench.timing(`${formatNumber(each)} sprites, no lights`, unlit);
      return bench.timing(
        `${formatNumber(each)} sprites, what the lights add`,
        lit.map((ms, k) => ms - unlit[k]),
      );
    });
    const [less, more] = added.sort((a, b) => a.median - b.median);
    bench.ratio('the greater addition against the lesser', more, less, { atMost: 1.5 });
    bench.note('These are whole frames, with a rasteriser that runs in software.');
  });
}

function measureDecals(bench: Recorder, frames: number): Promise<void> {
  const recipes = [1000, 1e6].map((count): Recipe => ({ entities: 0, effect: 'decals', count }));
  return measureGames(bench, [recipes, 1, { ticks: 0, frames, warmUp: 8 }], (_, [few, many]) => {
    if (!(few.ink > 0 && many.ink > 10 * few.ink)) throw new Error(`The stamps gave ${few.ink} and ${many.ink}.`);
    for (const [name, key] of [
      ['whole frame', 'wholeMs'],
      ['main thread', 'ms'],
    ] as const) {
      const thousand = bench.timing(`After 1,000, ${name}`, few[key]);
      bench.ratio(`against 1,000, ${name}`, bench.timing(`After 1,000,000, ${name}`, many[key]), thousand, {
        atMost: 1.1,
      });
    }
    bench.note(
      `Each tick adds ${STAMPS_A_TICK}. The view stands still: one that moves far paints the kept stamps again.`,
    );
  });
}

export default defineSuite({
  description:
    "Particles beside pixi's ParticleContainer, numbers beside its BitmapText, and what the other effects add.",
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
      ...sizes.flatMap((entities) => [
        {
          title: `a material on ${formatNumber(entities)} sprites`,
          entities,
          run: (bench: Recorder) => measureMaterial(bench, [entities, workers, frames]),
        },
        {
          title: `${formatNumber(LIGHTS)} lights over ${formatNumber(entities)} sprites`,
          entities,
          run: (bench: Recorder) => measureLitFrames(bench, [entities, workers, full ? 11 : 5]),
        },
      ]),
      { title: `${formatNumber(LIGHTS)} lights`, run: (bench) => measureLights(bench, workers, 2 * frames) },
      { title: 'a million stamps', run: (bench) => measureDecals(bench, 6 * frames) },
    ];
  },
});
