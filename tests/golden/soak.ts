// `npm run soak [ticks]`: churns the golden game on more threads than there are cores, beside a one-thread twin.
// It fails if their hashes ever differ, or if memory grows once the first fifth of the run has warmed everything up.
import { availableParallelism } from 'node:os';
import { Tally } from './game.ts';
import { openGolden } from './run.ts';

const STAGES = 20;
const WARM_STAGES = 4;
/** What the garbage collectors' own swings may add, for each thread. */
const ALLOWED_GROWTH_MB = 4;

const ticks = Number((process.argv[2] ?? '100000').replaceAll(',', ''));
if (!Number.isSafeInteger(ticks) || ticks < STAGES) {
  console.error(`Usage: npm run soak [ticks], where ticks is a whole number from ${STAGES}. The default is 100,000.`);
  process.exit(2);
}

const threads = Math.min(availableParallelism() + 2, 64);
const params = { solids: true, sparse: true };
const [alone, crowded] = [await openGolden({ params }), await openGolden({ params, threads })];
const started = performance.now();
const resident: number[] = [];
console.log(`${ticks.toLocaleString('en-US')} ticks on ${threads} threads and on 1`);

for (let stage = 1; stage <= STAGES; stage++) {
  const steps = Math.round((ticks * stage) / STAGES) - alone.tick;
  alone.step(steps);
  crowded.step(steps);
  globalThis.gc?.();
  resident.push(process.memoryUsage.rss() / 2 ** 20);
  const seconds = ((performance.now() - started) / 1000).toFixed(0);
  const { died } = crowded.resource(Tally);
  console.log(`tick ${crowded.tick}: ${crowded.hash()}, ${died} died, ${resident.at(-1).toFixed(1)} MB, ${seconds} s`);
  if (crowded.hash() === alone.hash()) continue;
  console.error(`FAILED: one thread has the hash ${alone.hash()}.`);
  process.exit(1);
}

const lowestFrom = (stage: number) => Math.min(...resident.slice(stage, stage + WARM_STAGES));
const growth = lowestFrom(STAGES - WARM_STAGES) - lowestFrom(WARM_STAGES);
const isFlat = growth <= ALLOWED_GROWTH_MB * threads;
console.log(`${isFlat ? 'Passed' : 'FAILED'}: one hash throughout, and memory changed by ${growth.toFixed(1)} MB.`);
process.exitCode = isFlat ? 0 : 1;
