import fc from 'fast-check';
import { Player, PlayerInput, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { bindingsOf } from '../../src/browser/controls/bindings.ts';
import { ControlBoard, DIRECTIONS } from '../../src/features/gameplay/input/control-board.ts';
import { shoalError, worldOf } from '../support/worlds.ts';
import { inputPlugin } from '../../src/features/gameplay/input/index.ts';

async function localGame() {
  const world = await worldOf({ buttons: ['fire'] });
  const board = ControlBoard.create(1);
  const step = () => (board.feed(world.simulation.get(inputPlugin)), world.step());
  return { world, board, step };
}

test('each short press is seen by exactly one tick, however many ticks fall between presses', () => {
  const gaps = fc.array(fc.integer({ min: 0, max: 3 }), { maxLength: 8 });
  const property = fc.property(gaps, fc.integer({ min: 0, max: 31 }), (ticksAfter, button) => {
    const board = ControlBoard.create(1);
    const seen = [];
    for (const ticks of [...ticksAfter, 20]) {
      board.setSwitch(0, button, true);
      board.setSwitch(0, button, false);
      for (let i = 0; i < ticks; i++) seen.push(board.take(0, 0).buttons);
    }
    expect(seen.filter(Boolean)).toEqual(Array(ticksAfter.length + 1).fill(2 ** button));
    expect(seen.some((buttons, i) => buttons && seen[i + 1])).toBe(false);
  });
  fc.assert(property, { seed: 1 });
});

test('a long run of presses with no tick leaves a short backlog, which ends as the key is', () => {
  const board = ControlBoard.create(1);
  for (let i = 0; i < 1001; i++) board.setSwitch(0, 0, i % 2 === 0);
  const seen = Array.from({ length: 30 }, () => board.take(0, 0).buttons);
  expect(seen.slice(17)).toEqual(Array(13).fill(1));
});

test('a tapped direction moves a player for one tick, and up is up on the screen', async () => {
  const { world, board, step } = await localGame();
  const player = world.spawn(Player({ speed: 60 }));
  for (const downY of [1, -1, -1]) {
    board.setStick(0, 0, 0, downY);
    board.setSwitch(0, DIRECTIONS.up, true);
    board.setSwitch(0, DIRECTIONS.up, false);
    for (let i = 0; i < 3; i++) step();
  }
  expect(world.get(player, Transform).y).toBe(1);
});

test('aim and facing are measured from the Player, not from a menu that shares its slot', async () => {
  const { world, board, step } = await localGame();
  world.spawn(Transform(), PlayerInput());
  const player = world.spawn(Transform({ x: 10, y: 10 }), Player());
  board.setFacing(0, 'aim');
  board.setAim(0, 10, 30, false);
  step();
  expect(world.get(player, Transform).rotation).toBeCloseTo(Math.PI / 2);
  board.setAim(0, -5, 0, true);
  step();
  expect(world.get(player, PlayerInput)).toMatchObject({ aimX: 5, aimY: 10, angle: Math.fround(Math.PI) });
});

test('a game with no PlayerInput hears nothing, and keeps no presses for later', async () => {
  const { world, board, step } = await localGame();
  board.setSwitch(0, 0, true);
  board.setSwitch(0, 0, false);
  step();
  expect(board.isHeard(0)).toBe(false);
  const menu = world.spawn(PlayerInput());
  step();
  expect([board.isHeard(0), world.get(menu, PlayerInput).buttons]).toEqual([true, 0]);
});

test.each([
  [{ left: 'a' }, 'INVALID_ARGUMENT', /"left".*KeyW.*"a"/],
  [{ buttons: { fire: ['Space', 'Shift'] } }, 'INVALID_ARGUMENT', /"fire".*"Shift"/],
  [{ buttons: { jump: 'Space' } }, 'NOT_LISTED', /"jump"/],
  [{ touch: ['jump'] }, 'NOT_LISTED', /"jump"/],
  [{ keys: {} }, 'INVALID_ARGUMENT', /"keys"/],
  [{ face: 'mouse' }, 'INVALID_ARGUMENT', /"face"/],
  [[{}, { touch: true }], 'INVALID_ARGUMENT', /"touch"/],
  [null, 'INVALID_ARGUMENT', /"controls"/],
])('the controls %j are refused by name', (controls, code, message) => {
  expect(() => bindingsOf(controls as never, ['fire'])).toThrow(shoalError(code, message));
});
