import { Collider, Joined, Left, Owner, Transform, Velocity, type World } from 'shoal-engine';
import { describe, expect, it } from 'vitest';
import { Health, Shield } from '../../examples/shooter/rules/combat.ts';
import { Fish } from '../../examples/shooter/rules/fish.ts';
import { GiftKind, spawnGift } from '../../examples/shooter/rules/gifts.ts';
import { Boss, Turret } from '../../examples/shooter/rules/leviathan.ts';
import { Afford, Match, Phase, Proceed, Restart, Setting } from '../../examples/shooter/rules/match.ts';
import { Layer, SECOND } from '../../examples/shooter/rules/sea.ts';
import { Craft, Pilot } from '../../examples/shooter/rules/ship.ts';
import { Fading } from '../../examples/shooter/rules/sparks.ts';
import { pilotsOf } from './bot.ts';
import { all, BOSS_COMES, craftOf, hold, open, SHOAL_BEGINS, started } from './support.ts';

function sink(world: World, seat = 0) {
  world.set(craftOf(world, seat), Health, { points: 0 });
  world.step(2 * SECOND);
}

describe('a lost match', () => {
  it('stays lost while the player goes on tapping fire, and starts again at a press after a rest', async () => {
    const world = await started({ lives: 1 });
    const tap = () => (hold(world, 5, { buttons: world.button('fire') }), hold(world, 10, { buttons: 0 }));
    world.set(craftOf(world), Health, { points: 0 });
    for (let taps = 0; taps < 30; taps++) tap();
    expect(world.resource(Match).phase).toBe(Phase.lost);
    world.step(SECOND);
    tap();
    expect(world.resource(Match).phase).toBe(Phase.playing);
  });
});

describe('the ship', () => {
  it('fires from where its nose is, the way it is banked', async () => {
    const world = await started();
    hold(world, 20, { moveY: -1 });
    hold(world, 1, { moveY: -1, buttons: world.button('fire') });
    const [missile] = all(world, Collider).filter((e) => world.get(e, Collider).layer === Layer.missile);
    const { rotation } = world.get(craftOf(world), Transform);
    const ship = world.worldPosition(craftOf(world));
    const [at, velocity] = [world.get(missile, Transform), world.get(missile, Velocity)];
    expect(rotation).toBeLessThan(-0.15);
    expect(Math.atan2(velocity.y, velocity.x)).toBeCloseTo(rotation, 4);
    expect(at.x).toBeCloseTo(ship.x + 56 * Math.cos(rotation) - 8 * Math.sin(rotation), 2);
    expect(at.y).toBeCloseTo(ship.y + 56 * Math.sin(rotation) + 8 * Math.cos(rotation), 2);
  });

  it('takes each kind of gift once', async () => {
    const world = await started();
    const craft = craftOf(world);
    world.set(craft, Health, { points: 10 });
    world.teleport(pilotsOf(world)[0], { x: 1900, y: 100 });
    for (const kind of Object.values(GiftKind)) spawnGift(world, kind, 100);
    world.step(30);
    expect(world.get(craft, Craft).drones).toBe(1);
    expect(world.get(craft, Health).points).toBe(100);
    expect(world.get(pilotsOf(world)[0], Pilot).pulses).toBe(3);
  });
});

describe('a swarm wave', () => {
  it('has the size that the page asked for, parts around the ship, and bursts into sparks', async () => {
    const world = await open({ chapter: SHOAL_BEGINS });
    world.emit(Afford({ swarm: 20_000 }));
    world.emit(Proceed());
    world.step();
    world.teleport(pilotsOf(world)[0], { x: 900, y: 520 });
    const within = (reach: number) => {
      const { x, y } = world.columns(Transform);
      return world.query({ all: [Fish] }).filter((row) => Math.hypot(x[row] - 900, y[row] - 520) < reach).length;
    };
    world.step(7 * SECOND);
    const before = all(world, Fish).length;
    expect(before).toBeGreaterThan(20_000);
    expect(world.stats().contacts).toBeGreaterThan(2000);
    expect(within(300)).toBeGreaterThan(1000);
    expect(within(60)).toBe(0);

    hold(world, 25, { buttons: world.button('pulse') });
    expect(within(250)).toBe(0);
    expect(all(world, Fading).length).toBeGreaterThan(2000);
  });
});

describe('the boss', () => {
  it('keeps each turret aimed at the ship, and its eye shut until they are gone', async () => {
    const world = await started({ chapter: BOSS_COMES });
    world.add(craftOf(world), Shield({ ticks: 60 * SECOND }));
    world.step(4 * SECOND);
    const ship = world.worldPosition(craftOf(world));
    for (const turret of all(world, Turret)) {
      let heading = 0;
      for (let piece = turret; piece; piece = world.parentOf(piece)) heading += world.get(piece, Transform).rotation;
      const { x, y } = world.worldPosition(turret);
      expect(Math.cos(heading - Math.atan2(ship.y - y, ship.x - x))).toBeCloseTo(1, 4);
    }
    const eye = world.childNamed(all(world, Boss)[0], 'eye');
    expect(world.has(eye, Health)).toBe(false);
    for (const turret of all(world, Turret)) world.set(turret, Health, { points: 0 });
    world.step();
    expect(world.has(eye, Health)).toBe(true);
  });

  it('is gone, with all its pieces, when the match starts again', async () => {
    const world = await started({ chapter: BOSS_COMES });
    world.step(3 * SECOND);
    const pieces = world.childrenOf(all(world, Boss)[0]);
    world.resource(Setting).chapter = 0;
    world.emit(Restart());
    world.step();
    expect([...pieces].filter((piece) => world.isAlive(piece))).toEqual([]);
    expect(world.resource(Match)).toMatchObject({ phase: Phase.playing, score: 0, lives: 3, boss: 0 });
  });
});

describe('a team', () => {
  it('shares its lives, and loses only with its last ship', async () => {
    const world = await started({ players: 2, lives: 1 });
    sink(world, 0);
    expect(all(world, Craft)).toEqual([craftOf(world, 1)]);
    expect(world.resource(Match)).toMatchObject({ phase: Phase.playing, lives: 1 });
    sink(world, 1);
    expect(world.resource(Match)).toMatchObject({ phase: Phase.lost, lives: 0 });
  });

  it('online, gains lives for a newcomer, but none for a player who reloads', async () => {
    const world = await open({ online: true });
    const livesAfter = (...events) => {
      for (const event of events) world.emit(event);
      world.step(3);
      return world.resource(Match).lives;
    };
    expect(livesAfter(Joined({ client: 1 }), Proceed())).toBe(3);
    expect(livesAfter(Joined({ client: 2 }))).toBe(6);
    world.destroy(pilotsOf(world)[1]);
    expect([livesAfter(Left({ client: 2 })), livesAfter(Joined({ client: 3 }))]).toEqual([6, 6]);
    expect(all(world, Craft)).toHaveLength(2);
  });

  it('online, gives a free seat to whoever joins, and returns to the title when all have left', async () => {
    const world = await open({ online: true });
    const tell = (...events) => {
      for (const event of events) world.emit(event);
      world.step(3);
    };
    const seats = () =>
      Object.fromEntries(pilotsOf(world).map((e) => [world.get(e, Owner).client, world.get(e, Pilot).seat]));
    tell(Joined({ client: 1 }), Joined({ client: 2 }));
    tell(Proceed());
    world.destroy(pilotsOf(world)[0]);
    tell(Left({ client: 1 }), Joined({ client: 3 }));
    expect(seats()).toEqual({ 2: 1, 3: 0 });
    expect(all(world, Craft)).toHaveLength(2);
    for (const pilot of pilotsOf(world)) world.destroy(pilot);
    tell(Left({ client: 2 }), Left({ client: 3 }));
    expect(world.resource(Match).phase).toBe(Phase.title);
  });
});
