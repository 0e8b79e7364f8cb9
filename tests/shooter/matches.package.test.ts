// The shooter played at length. rules.test.ts has its rules one by one.
import { describe, expect, it } from 'vitest';
import { Health } from '../../examples/shooter/rules/combat.ts';
import { Boss, Turret } from '../../examples/shooter/rules/leviathan.ts';
import { Match, Phase, Proceed } from '../../examples/shooter/rules/match.ts';
import { SECOND } from '../../examples/shooter/rules/sea.ts';
import { addDrone } from '../../examples/shooter/rules/ship.ts';
import { workerFor } from '../support/worlds.ts';
import { pilotsOf, playTick } from './bot.ts';
import { all, BOSS_COMES, craftOf, hold, open, SHOAL_BEGINS, started } from './support.ts';

const worker = workerFor(new URL('../../examples/shooter/worker.ts', import.meta.url));

describe('a whole match', () => {
  async function playThrough(threads: number) {
    const world = await open({ swarm: 3000 }, { threads, worker });
    const match = world.resource(Match);
    const turretCounts = new Set();
    while (match.phase !== Phase.won && match.phase !== Phase.lost && world.tick < 200 * SECOND) {
      expect(playTick(world, pilotsOf(world)[0])).toBe('accepted');
      world.step();
      if (match.boss > 0) turretCounts.add(all(world, Turret).length);
    }
    world.step(3 * SECOND);
    return { phase: match.phase, turretCounts, bosses: all(world, Boss), stats: world.stats(), hash: world.hash() };
  }

  it('is won by input alone, turret after turret, with one hash at one thread and at three', async () => {
    const [one, three] = [await playThrough(1), await playThrough(3)];
    expect(one).toMatchObject({ phase: Phase.won, bosses: [], stats: { droppedSpawns: 0 } });
    expect([...one.turretCounts]).toEqual([4, 3, 2, 1, 0]);
    expect(three.hash).toBe(one.hash);
  }, 300_000);

  it('is lost by a player who does nothing', async () => {
    const world = await started({ lives: 1 });
    while (world.resource(Match).phase === Phase.playing && world.tick < 120 * SECOND) world.step();
    expect(world.resource(Match)).toMatchObject({ phase: Phase.lost, lives: 0 });
  });
});

describe('under check: true', () => {
  it.each([
    ['title', 0, 0],
    ['reef', 0, 7],
    ['shoal', SHOAL_BEGINS, 6],
    ['hunters', 2, 7],
    ['whirl', 3, 5],
    ['leviathan', BOSS_COMES, 5],
  ])('the %s breaks no rule, and has the hash of an unchecked run', async (_, chapter, seconds) => {
    const hashes = [];
    for (const check of [true, false]) {
      // With the online swarm, the title is small too.
      const world = await open({ online: true, players: 1, swarm: 300, chapter }, { check, capacity: 4096 });
      world.step(5);
      if (seconds > 0) {
        world.emit(Proceed());
        world.step();
        addDrone(world, craftOf(world));
        hold(world, seconds * SECOND, { buttons: world.button('fire') });
        hold(world, 20, { moveX: 1, moveY: -1, buttons: world.button('pulse') });
      }
      for (const bosses = all(world, Boss); bosses.some((boss) => world.has(boss, Boss)); world.step()) {
        const targets = [...all(world, Turret), world.childNamed(bosses[0], 'eye')];
        for (const target of targets) if (world.has(target, Health)) world.set(target, Health, { points: 0 });
      }
      world.step(5);
      hashes.push(world.hash());
    }
    expect(hashes[0]).toBe(hashes[1]);
  });
});
