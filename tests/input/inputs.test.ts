import {
  Child,
  defineGame,
  defineSerialSystem,
  defineSystem,
  Player,
  PlayerInput,
  Static,
  Transform,
} from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const bounds = { minX: 0, minY: 0, maxX: 100, maxY: 100 };

/** A player at (50, 50) who goes 10 units a tick. */
async function withPlayer(declaration = {}) {
  const world = await worldOf({ bounds, buttons: ['fire', 'jump'], ...declaration });
  const player = world.spawn(Transform({ x: 50, y: 50 }), PlayerInput(), Player({ speed: 600 }));
  const position = (entity = player) => [world.get(entity, Transform).x, world.get(entity, Transform).y];
  return { world, player, position };
}

describe('checking', () => {
  test.each([
    { sequenceId: 1, moveX: 1, angle: NaN },
    { sequenceId: 1, moveX: 1, y: Infinity },
    { sequenceId: 1, moveX: 1e39 },
    { sequenceId: 1, moveX: '1' },
    { sequenceId: 1, moveX: 1, aimY: null },
    { sequenceId: 1, moveX: 1, buttons: 0.5 },
    { sequenceId: 1, moveX: 1, buttons: 2 ** 32 },
    { sequenceId: 1, movex: 1 },
    { sequenceId: 65_536, moveX: 1 },
    { sequenceId: -1, moveX: 1 },
    { sequenceId: 1.5, moveX: 1 },
    { moveX: 1 },
    null,
  ])('%j is invalid, and none of it applies', async (input) => {
    const { world, player, position } = await withPlayer();
    expect(world.input(player, input as never)).toBe('invalid');
    world.step();
    expect(position()).toEqual([50, 50]);
    expect(world.input(player, { sequenceId: 1 })).toBe('accepted');
  });

  test('sequences start anywhere, wrap, and refuse repeats and older ones', async () => {
    const { world, player } = await withPlayer();
    const results = [0, 0, 65_535, 30_000, 60_000, 65_535, 0, 65_535, 32_768, 32_767].map((sequenceId) =>
      world.input(player, { sequenceId }),
    );
    expect(results.join(' ')).toBe('accepted stale stale accepted accepted accepted accepted stale stale accepted');
  });

  test('a full queue refuses an input without using up its sequence', async () => {
    const { world, player } = await withPlayer();
    for (let sequenceId = 0; sequenceId < 128; sequenceId++) world.input(player, { sequenceId });
    expect(world.input(player, { sequenceId: 128 })).toBe('flooded');
    world.step();
    expect(world.input(player, { sequenceId: 128 })).toBe('accepted');
  });

  test('the target must be a live entity with PlayerInput, or a slot', async () => {
    const { world, player } = await withPlayer();
    expect(() => world.input(world.spawn(), { sequenceId: 0 })).toThrow(shoalError('MISSING_COMPONENT', /PlayerInput/));
    world.destroy(player);
    expect(() => world.input(player, { sequenceId: 0 })).toThrow(shoalError('DEAD_ENTITY'));
    expect(() => world.inputToSlot(-1, { sequenceId: 0 })).toThrow(shoalError('INVALID_ARGUMENT', /slot/));
  });

  test('an input is copied, so its object can be reused', async () => {
    const { world, player, position } = await withPlayer();
    const input = { sequenceId: 0, moveX: 1 };
    world.input(player, input);
    input.moveX = -1;
    world.step();
    expect(position()).toEqual([60, 50]);
  });
});

describe('the mover', () => {
  test('applies one input a tick, and stands still with none', async () => {
    const { world, player, position } = await withPlayer();
    for (const sequenceId of [0, 1]) world.input(player, { sequenceId, moveX: 1 });
    const xs = [0, 1, 2].map(() => (world.step(), position()[0]));
    expect(xs).toEqual([60, 70, 70]);
    expect(world.get(player, PlayerInput)).toMatchObject({ applied: 0, moveX: 0, sequenceId: 1 });
  });

  test.each([
    ['a long move is cut to unit length', { moveX: 3e37, moveY: -4e37 }, [56, 42]],
    ['a short move is kept', { moveX: 0.5 }, [55, 50]],
    ['a claim at full reach is taken', { x: 56, y: 58, moveX: -1 }, [56, 58]],
    ['a claim on one axis keeps the other', { x: 53 }, [53, 50]],
    ['a claim out of reach gives way to the move', { x: 60.01, y: 50, moveY: 1 }, [50, 60]],
  ])('%s', async (_, input, expected) => {
    const { world, player, position } = await withPlayer();
    world.input(player, { sequenceId: 0, ...input });
    world.step();
    expect(position()).toEqual(expected);
  });

  test('a claim outside the bounds is not taken', async () => {
    const { world, player, position } = await withPlayer();
    world.set(player, Transform, { x: 99 });
    world.input(player, { sequenceId: 0, x: 101, y: 50 });
    world.step();
    expect(position()).toEqual([99, 50]);
  });

  test('honest claims at full speed survive float32 rounding far from the origin', async () => {
    const world = await worldOf();
    let [x, y] = [60_000, -50_000];
    const player = world.spawn(Transform({ x, y }), Player({ speed: 77 }));
    for (let sequenceId = 0; sequenceId < 500; sequenceId++) {
      x += (Math.cos(sequenceId) * 77) / 60;
      y += (Math.sin(sequenceId) * 77) / 60;
      world.input(player, { sequenceId, x, y });
      world.step();
      expect(world.get(player, Transform)).toMatchObject({ x: Math.fround(x), y: Math.fround(y) });
    }
  });

  test('an angle becomes the rotation, and no angle leaves the rotation alone', async () => {
    const { world, player } = await withPlayer();
    world.input(player, { sequenceId: 0, angle: 1.5 });
    world.step();
    expect(world.get(player, Transform).rotation).toBe(1.5);
    world.set(player, Transform, { rotation: 2 });
    world.input(player, { sequenceId: 1 });
    world.step();
    expect(world.get(player, Transform).rotation).toBe(2);
  });

  test("the first system of a tick finds a player's children where the input has taken them", async () => {
    let seen = 0;
    const look = defineSystem({
      name: 'look',
      with: [Child],
      run: (rows, _, tick) => void (seen = tick.worldX(rows[0])),
    });
    const { world, player } = await withPlayer({ systems: [look] });
    world.addChild(player, world.spawn(Transform({ x: 5 })));
    world.step();
    world.input(player, { sequenceId: 0, moveX: 1 });
    world.step();
    expect(seen).toBe(65);
  });

  test('leaves a Static, and an entity with no Player, where they are', async () => {
    const { world, position } = await withPlayer();
    const still = [world.spawn(Player(), Static()), world.spawn(Transform(), PlayerInput())];
    world.inputToSlot(0, { sequenceId: 0, moveX: 1 });
    world.step();
    expect(still.flatMap((entity) => position(entity))).toEqual([0, 0, 0, 0]);
  });
});

describe('buttons', () => {
  test('edges last one tick, and a tick with no input is not a release', async () => {
    const { world, player } = await withPlayer();
    const seen = [1, 3, undefined, 3, 2, 0].map((buttons, sequenceId) => {
      if (buttons !== undefined) world.input(player, { sequenceId, buttons });
      world.step();
      const input = world.get(player, PlayerInput);
      return `${input.buttons}+${input.pressed}-${input.released}`;
    });
    expect(seen).toEqual(['1+1-0', '3+2-0', '3+0-0', '3+0-0', '2+0-1', '0+0-2']);
  });

  test('names give bits, in a world and in a tick', async () => {
    let bit = 0;
    const look = defineSystem({ name: 'look', with: [Player], run: (_, __, tick) => void (bit = tick.button('jump')) });
    const { world } = await withPlayer({ systems: [look] });
    world.step();
    expect([world.button('fire'), bit]).toEqual([1, 2]);
    expect(() => world.button('duck')).toThrow(shoalError('NOT_LISTED', /"duck"/));
    expect(() => defineGame({ buttons: ['a', 'a'] })).toThrow(shoalError('DUPLICATE_NAME', /"a"/));
    expect(() => defineGame({ buttons: Array.from({ length: 33 }, (_, i) => `b${i}`) })).toThrow(/32/);
  });

  test('input reaches whilePaused systems, and moves nobody', async () => {
    const unpause = defineSerialSystem({
      name: 'unpause',
      whilePaused: true,
      run(world) {
        for (const row of world.query({ all: [PlayerInput] })) {
          if (world.columns(PlayerInput).pressed[row] & world.button('fire')) world.paused = false;
        }
      },
    });
    const { world, player, position } = await withPlayer({ systems: [unpause] });
    world.paused = true;
    world.input(player, { sequenceId: 0, moveX: 1, buttons: 1 });
    world.step();
    expect([world.paused, ...position()]).toEqual([false, 50, 50]);
  });
});

describe('slots', () => {
  test('an input to a slot goes to all who name it, and one to an entity goes to it alone', async () => {
    const { world, player, position } = await withPlayer();
    const [twin, other] = [0, 1].map((slot) => world.spawn(PlayerInput({ slot }), Player({ speed: 600 })));
    world.inputToSlot(0, { sequenceId: 0, moveX: 1 });
    world.input(player, { sequenceId: 0, moveY: 1 });
    world.step();
    expect([player, twin, other].flatMap((entity) => position(entity))).toEqual([50, 60, 10, 0, 0, 0]);
  });

  test('a new ship takes over the slot, and a button held since before is not pressed again', async () => {
    const { world, player } = await withPlayer();
    world.inputToSlot(0, { sequenceId: 0, buttons: 1 });
    world.step();
    world.destroy(player);
    const next = world.spawn(Player());
    world.inputToSlot(0, { sequenceId: 1, buttons: 1 });
    world.step();
    expect(world.get(next, PlayerInput)).toMatchObject({ buttons: 1, pressed: 0 });
  });

  test('reset forgets queues and sequences, but not that a button is held', async () => {
    const world = await worldOf({ setup: (world) => void world.spawn(Player()) });
    world.inputToSlot(0, { sequenceId: 9, buttons: 1 });
    world.step();
    world.inputToSlot(0, { sequenceId: 10, moveX: 1 });
    world.reset();
    expect(world.inputToSlot(0, { sequenceId: 0, buttons: 1 })).toBe('accepted');
    world.step();
    expect(world.get(world.entityAt(0), PlayerInput)).toMatchObject({ moveX: 0, buttons: 1, pressed: 0 });
  });
});
