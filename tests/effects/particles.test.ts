import { defineEvent, defineSystem, particles, Trail, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { burstsMemory, RANGES } from '../../src/features/drawing/particles/memory.ts';
import { partOf } from '../../src/features/drawing/view/frame-buffers.ts';
import { shoalError, worldOf } from '../support/worlds.ts';
import { openLead } from './support.ts';

const fx = particles({ spark: { seconds: 0.5 } });
const fire = defineSystem({
  name: 'fire',
  with: [Transform],
  predicted: true,
  run: (_rows, _columns, tick) => fx.burst(tick, 'spark', 1, 2),
});

async function openBursts(systems = []) {
  const { lead, heap, world } = await openLead({ plugins: [fx], systems });
  const aliveAfter = (ticks) => {
    lead.step(ticks);
    const frame = partOf(heap.get(burstsMemory).headers, lead.packer.latest.index);
    return frame[RANGES + 1] - frame[RANGES];
  };
  return { world, aliveAfter };
}

test('bursts are in neither the hash nor a snapshot', async () => {
  const [drawn, headless] = [
    await openBursts([fire]),
    await worldOf({ plugins: [fx], systems: [fire] }, { capacity: 256 }),
  ];
  for (const world of [drawn.world, headless]) world.spawn(Transform());
  fx.burst(drawn.world, 'spark', 0, 0);
  expect(drawn.aliveAfter(1)).toBe(2);
  headless.step();
  expect([drawn.world.hash(), drawn.world.save()]).toEqual([headless.hash(), headless.save()]);
});

test('a trail fires at its rate, dead bursts are dropped, and a paused world holds them', async () => {
  const { world, aliveAfter } = await openBursts();
  const entity = world.spawn(Trail({ effect: 'spark', rate: 20 }));
  expect(aliveAfter(30)).toBe(10);
  world.destroy(entity);
  world.paused = true;
  expect(aliveAfter(60)).toBe(10);
  world.paused = false;
  expect(aliveAfter(32)).toBe(0);
});

test.for([
  ['wipe', (world) => fx.wipe(world)],
  ['clear', (world) => world.clear()],
])('%s ends the bursts that are alive, and later ones show', async ([, end]) => {
  const { world, aliveAfter } = await openBursts();
  fx.burst(world, 'spark', 0, 0);
  end(world);
  expect(aliveAfter(1)).toBe(0);
  fx.burst(world, 'spark', 0, 0);
  expect(aliveAfter(1)).toBe(1);
});

test("a client's prediction fires nothing", async () => {
  const { world, aliveAfter } = await openBursts([fire]);
  world.spawn(Transform());
  world.simulation.predict();
  expect([aliveAfter(0), aliveAfter(1)]).toEqual([0, 1]);
});

test.each([
  [{ colour: 1 }, /no option "colour"/],
  [{ count: 0 }, /count of the effect "puff"/],
  [{ seconds: 0 }, /seconds/],
  [{ speed: [1, 2, 3] }, /speed/],
  [{ tint: ['red'] }, /a colour/],
  [{ gravity: 9.8 }, /gravity/],
  [{ on: defineEvent('Scored', { points: 0 }) }, /x and y/],
])('the effect %o is refused', (puff, message) => {
  expect(() => particles({ puff })).toThrow(shoalError('INVALID_ARGUMENT', message));
});

test('a bad burst or trail names its fault', async () => {
  const [{ world, aliveAfter }, without] = [await openBursts(), await worldOf()];
  expect(() => fx.burst(world, 'sprak', 0, 0)).toThrow(shoalError('NOT_LISTED', /"sprak".*spark/));
  expect(() => fx.burst(world, 'spark', NaN, 0)).toThrow(shoalError('INVALID_ARGUMENT', /x/));
  expect(() => fx.burst('spark', 'spark', 0, 0)).toThrow(shoalError('INVALID_ARGUMENT', /a world or a tick/));
  expect(() => fx.burst(without, 'spark', 0, 0)).toThrow(shoalError('NOT_LISTED', /"particles"/));
  expect(aliveAfter(0)).toBe(0);
  world.spawn(Trail({ effect: 'smoke' }));
  expect(() => aliveAfter(1)).toThrow(shoalError('NOT_LISTED', /"smoke"/));
});
