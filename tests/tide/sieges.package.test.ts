// Whole games, by scripted players.
import { expect, test } from 'vitest';
import { autopilot } from '../../examples/tide/autopilot.ts';
import { Crab } from '../../examples/tide/rules/crabs.ts';
import { limitsFor, Phase, Proceed } from '../../examples/tide/rules/siege.ts';
import { NIGHTS } from '../../examples/tide/rules/tides.ts';
import { startTide } from './support.ts';

const isOver = ({ phase }) => phase === Phase.won || phase === Phase.lost;

test('played well it is won, with the whole horde alive at once on the last night', async () => {
  const { world, siege } = await startTide({ seed: 1, threads: 2 });
  const playTick = autopilot(world);
  const most = NIGHTS.map(() => 0);
  while (!isOver(siege)) {
    playTick();
    if (siege.phase === Phase.night) most[siege.night] = Math.max(most[siege.night], siege.living);
  }
  expect(siege.phase).toBe(Phase.won);
  NIGHTS.forEach(({ share }, night) => expect(most[night]).toBeGreaterThanOrEqual(Math.round(share * siege.horde)));
  expect(siege.living).toBe(world.query({ all: [Crab] }).length);
  expect(world.stats().droppedSpawns).toBe(0);
}, 600_000);

test.each([10_000, 100_000])('played idly, the first night is lost to a horde of %i', async (horde) => {
  const { world, siege } = await startTide({ seed: 1, ...limitsFor(horde) });
  world.emit(Proceed({ from: Phase.title }));
  while (!isOver(siege) && siege.phase !== Phase.dawn) world.step();
  expect([siege.horde, siege.phase, siege.night]).toEqual([horde, Phase.lost, 0]);
});
