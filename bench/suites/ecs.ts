// Entities and systems on one thread, beside bitecs and koota. ecs/cases.ts says what each case does.
import { bitecs } from '../ecs/bitecs.ts';
import type { CaseName } from '../ecs/cases.ts';
import { koota } from '../ecs/koota.ts';
import { shoal } from '../ecs/shoal.ts';
import { entitiesOf } from '../harness/format.ts';
import { fastest } from '../harness/recorder.ts';
import type { Target } from '../harness/report.ts';
import { defineSuite, type Trial } from '../harness/suite.ts';

const LIBRARIES = Object.entries({ Shoal: shoal, bitecs, koota });
const NO_SLOWER = { atLeast: 1 };
const CHECKED_CALLS = 5;

function trial(title: string, name: CaseName, entities: number, target?: Target): Trial {
  return {
    title: `${title}, ${entitiesOf(entities)}`,
    entities,
    async run(bench) {
      const workloads = await Promise.all(LIBRARIES.map(([, library]) => library[name](entities)));
      const checksums = workloads.map(({ run, checksum }) => {
        for (let call = 0; call < CHECKED_CALLS; call++) run();
        return checksum();
      });
      if (new Set(checksums).size > 1) throw new Error(`The libraries disagree: checksums ${checksums.join(', ')}.`);

      const contenders = workloads.map(({ run }, i) => ({ name: LIBRARIES[i][0], run, peer: i > 0 }));
      const [own, ...peers] = bench.compare(contenders, { ms: 300, warmUpMs: 200 });
      const best = fastest(peers);
      bench.ratio(`speed against ${best.name}`, best, own, target);
    },
  };
}

export default defineSuite({
  description: 'The five cases of ecs-benchmark and a movement system, beside bitecs and koota, on one thread.',
  trials: ({ sizes = [100_000] }) => [
    trial('packed iteration', 'packed', 1000),
    trial('simple iteration', 'simple', 4000),
    trial('fragmented iteration', 'fragmented', 2600),
    trial('entity cycle', 'cycle', 1000, NO_SLOWER),
    trial('add and remove', 'addRemove', 1000, NO_SLOWER),
    ...sizes.map((size) => trial('parallel system', 'movement', size, size === 100_000 ? NO_SLOWER : undefined)),
  ],
});
