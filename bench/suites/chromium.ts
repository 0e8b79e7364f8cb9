// The same swarm in Chromium and in Node, taking turns, with nothing drawn.
import type * as SwarmPage from '../chromium/swarm.ts';
import { inChromium } from '../harness/chromium.ts';
import { counted } from '../harness/format.ts';
import { burst, type Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, stepping, atEachSizeAndCount, TWO } from '../harness/worlds.ts';

const WARM_UP_MS = 600;
const BURST_MS = 100;

function measure(bench: Recorder, entities: number, threads: number, rounds: number): Promise<void> {
  return inChromium<typeof SwarmPage>('/bench/chromium/swarm.ts', async (swarm, version) => {
    const granted = await swarm.evaluate(({ start }, size) => start(size[0], size[1]), [entities, threads]);
    if (granted !== threads) throw new Error(`The page got ${counted(granted, 'thread')}, not ${threads}.`);
    const node = await stepping('swarm', entities, threads);

    const round = async (ms: number): Promise<number[][]> => {
      node.run();
      return [burst(node, ms, 1), await swarm.evaluate(({ sample }, time) => sample(time), ms)];
    };
    await round(WARM_UP_MS);
    const bursts: number[][][] = [];
    while (bursts.length < rounds) {
      bench.progress(`round ${bursts.length + 1} of ${rounds}`);
      bursts.push(await round(BURST_MS));
    }
    const [inNode, inChromium] = ['Node', `Chromium ${version}`].map((name, i) => {
      const samples = bursts.flatMap((both) => both[i]);
      return bench.timing(name, samples);
    });
    const target = entities === HEADLINE && threads === TWO ? { atMost: 1.25 } : undefined;
    bench.ratio('time in Chromium against Node', inChromium, inNode, target);
  });
}

export default defineSuite({
  description: 'A tick of swarm in Chromium against Node, with drawing off.',
  trials: ({ sizes = [HEADLINE], threads = [TWO], full }) =>
    atEachSizeAndCount(sizes, threads, (bench, entities, count) => measure(bench, entities, count, full ? 24 : 8)),
});
