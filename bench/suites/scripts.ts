// Scripted bullets, beside the same behaviour as a hand-written system.
import { createWorld, Worker, type Part, type WorkerFactory } from 'shoal-engine';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSize, HEADLINE, TWO, type Stepping } from '../harness/worlds.ts';
import { bullets, ByHand, Curving, CYCLE_TICKS, Shot, Waiting } from '../scripts/bullets.ts';

const VOLLEY = 50;
const worker: WorkerFactory = () => new Worker(new URL('../scripts/worker.ts', import.meta.url), { type: 'module' });

/** The volleys start in random ticks, so that every step of the script is in use in every chunk of rows. */
async function firing(name: string, behaviour: Part, entities: number, threads: number): Promise<Stepping> {
  const world = await createWorld(bullets, { capacity: entities, threads, worker });
  world.spawnMany(entities, Shot());
  const starts = Array.from({ length: Math.ceil(entities / VOLLEY) }, () => Math.floor(world.random() * CYCLE_TICKS));
  const rows = world.query({ all: [Shot] });
  for (let tick = 0; tick < CYCLE_TICKS; tick++) {
    for (const row of rows) if (starts[Math.floor(row / VOLLEY)] === tick) world.add(world.entityAt(row), behaviour);
    world.step();
  }
  return { name, world, run: () => world.step() };
}

async function compare(bench: Recorder, entities: number, threads: number): Promise<void> {
  const contenders = [
    await firing('a hand-written system', ByHand(), entities, threads),
    await firing('a script', Curving(), entities, threads),
    await firing('a script that waits', Waiting(), entities, threads),
  ];
  const [byHand, scripted] = contenders.map(({ world }) => world.columns(Shot));
  for (const field of ['heading', 'speed'] as const) {
    if (byHand[field].some((value, row) => Math.abs(value - scripted[field][row]) > 1e-3))
      throw new Error(`The script and the system give the bullets another ${field}.`);
  }
  const timings = bench.compare(contenders);
  const hasTargets = entities === HEADLINE;
  bench.ratio('scripted, against by hand', timings[1], timings[0], hasTargets ? { atMost: 2 } : undefined);
  bench.ratio('waiting, against by hand', timings[2], timings[0], hasTargets ? { atMost: 0.5 } : undefined);
  bench.note(
    `The bullets do not move or collide, so a tick is the rule alone. They are fired in volleys of ${VOLLEY}.`,
  );
}

export default defineSuite({
  description: 'Bullets that run a script, beside a hand-written system.',
  trials: ({ sizes = [HEADLINE], threads = [TWO] }) =>
    atEachSize(sizes, (bench, entities) => compare(bench, entities, threads.at(-1)!)),
});
