// One game has one hash, wherever it runs.
import { AgentPush, Clip, Lifetime, MoveTo, Navigate, RealVelocity } from 'shoal-engine';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Tally } from './game.ts';
import { PINNED } from './pinned.ts';
import { Veteran } from './plugins.ts';
import { goldenHash, openGolden, TICKS } from './run.ts';

function activity(world) {
  const { died, began, ended } = world.resource(Tally);
  return [world.contacts.count, died, began, ended];
}

/** How many entities each plugin has left its mark on. */
function pluginsActivity(world) {
  const marked = [
    [Veteran, 'seen'],
    [Veteran, 'engaged'],
    [AgentPush, 'x'],
    [MoveTo, 'x'],
    [Navigate, 'state'],
    [RealVelocity, 'x'],
    [Lifetime, 'seconds'],
    [Clip, 'ended'],
  ];
  return marked.map(
    ([component, field]) =>
      world.query({ all: [component] }).filter((row) => world.columns(component)[field][row]).length,
  );
}

describe.for(PINNED)('$name', ({ params, hash }) => {
  async function open(options = {}) {
    const world = await openGolden({ params, ...options });
    onTestFinished(() => world.dispose());
    return world;
  }

  test('one thread gives the golden hash, with much to get wrong', async () => {
    const world = await open();
    world.step(TICKS);
    expect(world.hash()).toBe(hash);
    for (const count of (params.plugins ? pluginsActivity : activity)(world))
      expect(count).toBeGreaterThan(params.plugins ? 100 : 1000);
  });

  test('so do two threads, and five that take over their save halfway', async () => {
    const [first, second] = [await open({ threads: 2 }), await open({ threads: 5 })];
    first.step(TICKS / 2);
    second.load(first.save());
    for (const world of [first, second]) world.step(TICKS / 2);
    expect([first, second].map((world) => [world.stats().threads, world.hash()])).toEqual([
      [2, hash],
      [5, hash],
    ]);
  });
});

test('the race checker finds nothing wrong, and leaves the hash as it is', async () => {
  const params = { solids: true, sparse: true };
  expect(await goldenHash({ params, check: true })).toBe(await goldenHash({ params }));
});

test('another seed gives another hash', async () => {
  expect(await goldenHash({ seed: 2 })).not.toBe(PINNED[0].hash);
});
