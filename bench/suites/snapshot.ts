// `save` and `load`, beside a plain copy of the columns that hold the same entities.
import { circle, Collider, Confine, createWorld, defineGame, Sprite, Transform, Velocity } from 'shoal-engine';
import type { Component, ShoalError, World } from 'shoal-engine';
import { entitiesOf } from '../harness/format.ts';
import { defineSuite, type Trial } from '../harness/suite.ts';

const COMPONENTS = [Transform, Velocity, Collider, Confine, Sprite] as unknown as Component[];
const TARGET = { atMost: 5 };
/** World units of room for each entity, on each axis. */
const SPACING = 20;

function swarmOf(count: number): Promise<World> {
  const side = Math.sqrt(count) * SPACING;
  const game = defineGame({
    bounds: { minX: 0, minY: 0, maxX: side, maxY: side },
    setup(world) {
      const pair = (scale: number): { x: number; y: number } => ({
        x: world.random() * scale,
        y: world.random() * scale,
      });
      for (let i = 0; i < count; i++) {
        const shape = circle({ radius: 2 + 3 * world.random() });
        world.spawn(Transform(pair(side)), Velocity(pair(60)), shape, Confine.bounce(), Sprite());
      }
    },
  });
  return createWorld(game, { capacity: count });
}

/** With `vary`, it first fills them with random values. */
function columnsOf(world: World, vary: boolean): Float32Array[] {
  const columns = COMPONENTS.flatMap((component) => Object.values<Float32Array>(world.columns(component)));
  if (vary) for (const column of columns) column.forEach((_, row) => (column[row] = 3 * world.random()));
  return columns;
}

/** A load that gets no further than the checksum. */
function refuse(world: World, damaged: Uint8Array): void {
  try {
    world.load(damaged);
  } catch (error) {
    if ((error as ShoalError).message.includes('checksum')) return;
  }
  throw new Error('A damaged snapshot was not refused for its checksum.');
}

function trial(count: number, varied: boolean): Trial {
  return {
    title: `${varied ? 'every field varies' : 'a swarm'}, ${entitiesOf(count)}`,
    entities: count,
    async run(bench) {
      const [world, target] = [await swarmOf(count), await swarmOf(count)];
      world.step(3);
      const [columns] = [world, target].map((each) => columnsOf(each, varied));
      // The target has not stepped, so it has no collision pass to save.
      const [bytes, withoutPass] = [world.save(), target.save()];
      const damaged = bytes.with(-1, ~bytes.at(-1)!);
      target.load(bytes);
      if (target.hash() !== world.hash()) throw new Error('The loaded world differs from the saved one.');

      const copies = columns.map((column) => column.slice());
      const [copyOut, save, copyIn, load, bare, checksum] = bench.compare([
        { name: 'copy the columns out', run: () => columns.map((column) => column.slice()), peer: true },
        { name: 'save', run: () => world.save() },
        { name: 'copy the columns in', run: () => columns.forEach((column, i) => column.set(copies[i])), peer: true },
        { name: 'load', run: () => target.load(bytes) },
        { name: 'load, with no collision pass', run: () => target.load(withoutPass) },
        { name: 'load, up to the checksum', run: () => refuse(target, damaged) },
      ]);
      const goal = count === 100_000 ? TARGET : undefined;
      bench.ratio('save against the copy out', save, copyOut, goal);
      bench.ratio('load against the copy in', load, copyIn, goal);
      bench.figure('share of load that restores the collision pass', 100 * (1 - bare.median / load.median), '%');
      bench.figure("share of load that is the file's checksum", (100 * checksum.median) / load.median, '%');
      bench.note("The two shares overlap by the pass's part of the checksum. The rest checks and writes the rows.");
      bench.figure('size', bytes.length / count, 'bytes an entity');
      await Promise.all([world.dispose(), target.dispose()]);
    },
  };
}

export default defineSuite({
  description: 'Saving and loading a world, beside a plain copy of its columns.',
  trials: ({ sizes = [100_000] }) => sizes.flatMap((size) => [trial(size, false), trial(size, true)]),
});
