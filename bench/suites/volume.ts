// Collision in three dimensions, beside box-intersect.
import { defineSuite } from '../harness/suite.ts';
import { checkedPeers, HEADLINE, reportScaling, steppingOn, atEachSize, TWO } from '../harness/worlds.ts';
import { boxIntersection } from '../peers/broad-phases.ts';

export default defineSuite({
  description: 'Spheres and boxes in a cube, beside box-intersect.',
  trials: ({ sizes = [HEADLINE], threads = [TWO] }) =>
    atEachSize(sizes, async (bench, entities) => {
      const own = await steppingOn('volume', entities, threads);
      const peers = await checkedPeers(bench, 'volume', own[0].world, [boxIntersection]);
      const timings = bench.compare([...own, ...peers], { rounds: 4 });
      threads.forEach((count, i) => {
        const target = entities === HEADLINE && count === TWO ? { atLeast: 20 } : undefined;
        bench.ratio(`${own[i].name}, against box-intersect`, timings.at(-1)!, timings[i], target);
      });
      reportScaling(bench, threads, timings);
    }),
});
