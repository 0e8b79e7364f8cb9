import { createWorld, PlayerInput, Transform } from 'shoal-engine';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hashesOf, RUNS, surveyOf } from './runs.ts';
import { readPins, readStored } from './stored.ts';

const pins = readPins('runs');

describe.each(Object.keys(RUNS))('%s', (name) => {
  const run = RUNS[name];
  const { live, replayed, saved, continued } = pins[name];
  // All were pinned on one thread.
  const threads = run.isLarge ? 3 : 1;

  async function open(options = {}) {
    const world = await createWorld(run.game, { ...run.options, ...options });
    onTestFinished(() => world.dispose());
    return world;
  }

  /** The world differs from the saved one in all that a snapshot must bring. */
  async function openSaved() {
    const world = await open({ seed: 99, capacity: 1000, params: { bugs: 3, crowd: 3 } });
    world.step(3);
    world.load(readStored(`${name}.snapshot`));
    return world;
  }

  test('its recording replays, with the hash of every tick', async () => {
    const world = await open({ threads, replay: readStored(`${name}.replay`) });
    world.step(world.replayTicksLeft);
    expect({ tick: world.tick, hash: world.hash() }).toEqual(replayed);
  });

  if (!run.hasSolids) {
    test('played live, it has the released hashes', async () => {
      expect(hashesOf(await open({ threads }), run, 4)).toEqual(live);
    });
  }
  if (run.isLarge) return;

  test('its snapshot loads whole', async () => {
    expect(surveyOf(await openSaved())).toEqual(saved);
  });

  test('its snapshot still loads whole once it has been saved again', async () => {
    const world = await open();
    world.load((await openSaved()).save());
    expect(surveyOf(world)).toEqual(saved);
  });

  if (run.hasSolids) {
    test('its snapshot steps on, with the event and the inputs that were waiting', async () => {
      const world = await openSaved();
      world.step();
      const player = world.entityAt(world.query({ all: [PlayerInput] })[0]);
      expect(world.get(player, PlayerInput)).toMatchObject({ sequenceId: saved.tick, moveY: -1 });
      expect(world.count).toBe(saved.entities + 1);
      run.play(world, run.leg);
      const { x, y, z } = world.columns(Transform);
      expect(
        [...world.query({ all: [Transform] })].filter((row) => !Number.isFinite(x[row] + y[row] + z[row])),
      ).toEqual([]);
      expect(world.contacts.count).toBeGreaterThan(20);
    });
  } else {
    test('its snapshot goes on to the hashes of the run that saved it', async () => {
      expect(hashesOf(await openSaved(), run, 2)).toEqual(continued);
    });

    test('the race checker finds nothing wrong with it', async () => {
      expect(hashesOf(await open({ check: true }), run, 1)).toEqual(live.slice(0, 1));
    });
  }
});
