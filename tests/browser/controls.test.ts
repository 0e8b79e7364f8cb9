import { expect, test } from 'vitest';
import { usePuppet } from './support.ts';

const open = usePuppet();
const [FIRE, JUMP] = [1, 2];
const SHIP = { Transform: { x: 320, y: 240 }, Player: { speed: 60 } };

/** Starts the puppet game, paused, so that a test decides which ticks see what. */
async function steer(entities = [SHIP], options = {}, pageOptions = {}) {
  const { page } = await open(pageOptions);
  await page.evaluate(
    async (given) => {
      const app = await start(...given);
      // Frames come when a test asks, and draw nothing.
      app.pixi.stop();
      app.pixi.ticker.remove(app.pixi.render, app.pixi);
      window.frame = () => app.pixi.ticker.update();
      window.inputOf = (index) => app.get(app.resource(puppet.Totals).entities[index], shoal.PlayerInput);
      await app.step();
      frame();
    },
    [entities, options],
  );
  /** A frame, a tick, and the input that an entity had in it. */
  const tick = (index = 0) =>
    page.evaluate(async (index) => (await requestFrame(), frame(), await app.step(), inputOf(index)), index);
  return { page, tick };
}

test.each([true, false])('a press shorter than a tick is seen by exactly one (isolated: %s)', async (isolated) => {
  const { page, tick } = await steer([SHIP], {}, { isolated });
  await page.keyboard.press('Space');
  await page.evaluate(() => [frame(), frame()]);
  expect(await tick()).toMatchObject({ buttons: FIRE, pressed: FIRE, released: 0 });
  expect(await tick()).toMatchObject({ buttons: 0, pressed: 0, released: FIRE });
  expect(await tick()).toMatchObject({ buttons: 0, pressed: 0, released: 0 });

  // Three ticks with no frame between them move the ship once.
  await page.keyboard.press('KeyD');
  const moved = await page.evaluate(async () => {
    await app.step(3);
    return app.get(app.resource(puppet.Totals).entities[0], shoal.Transform);
  });
  expect(moved).toMatchObject({ x: 321, y: 240 });
});

test.each([
  ['down', -1],
  ['up', 1],
])('with y %s, the up key moves up the screen, and two players have their own keys', async (yAxis, moveY) => {
  const entities = [SHIP, { ...SHIP, PlayerInput: { slot: 1 } }];
  const { page, tick } = await steer(entities, { view: { yAxis }, controls: [{}, { buttons: { jump: 'KeyJ' } }] });
  for (const key of ['KeyW', 'ArrowLeft', 'KeyJ']) await page.keyboard.down(key);
  expect(await tick(0)).toMatchObject({ moveX: 0, moveY, buttons: 0 });
  expect(await tick(1)).toMatchObject({ moveX: -1, moveY: 0, buttons: JUMP });
});

test('losing the focus releases every key and button', async () => {
  const { page, tick } = await steer();
  await page.keyboard.down('KeyD');
  await page.keyboard.down('ShiftLeft');
  await page.mouse.down();
  expect(await tick()).toMatchObject({ moveX: 1, buttons: FIRE | JUMP });
  await page.evaluate(() => {
    const other = document.body.appendChild(document.createElement('iframe'));
    other.contentWindow.focus();
  });
  expect(await tick()).toMatchObject({ moveX: 0, buttons: 0, released: FIRE | JUMP });
});

test('typing in a text field does not steer, and neither does a shortcut', async () => {
  const { page, tick } = await steer();
  await page.keyboard.press('Control+KeyA');
  expect(await tick()).toMatchObject({ moveX: 0 });
  await page.keyboard.down('KeyW');
  expect(await tick()).toMatchObject({ moveY: -1 });
  await page.evaluate(() => document.body.appendChild(document.createElement('input')).focus());
  await page.keyboard.type('a d');
  expect(await tick()).toMatchObject({ moveX: 0, moveY: 0, buttons: 0 });
  expect(await page.locator('input').inputValue()).toBe('a d');
});

test('the pointer aims in world units, also when only the camera moves', async () => {
  const camera = { Transform: { x: 1000, y: 500 }, Camera: { zoom: 2 } };
  const { page, tick } = await steer([SHIP, camera], { view: { yAxis: 'up' }, controls: { face: 'aim' } });
  await page.mouse.click(420, 200);
  expect(await tick()).toMatchObject({ aimX: 1050, aimY: 520, pressed: FIRE });
  await page.evaluate(() => (order('move', 1, 270, 320), app.step()));
  expect(await tick()).toMatchObject({ aimX: 320, aimY: 340, angle: expect.closeTo(Math.PI / 2) });
});

test('one finger works a stick while another works the buttons', async () => {
  const { page, tick } = await steer([SHIP], {}, { hasTouch: true });
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const thumb = { id: 0, x: 124, y: 300 };
  await touch('touchStart', { ...thumb, x: 100 });
  await touch('touchMove', thumb);
  await expect.poll(tick, { timeout: 60_000 }).toMatchObject({ moveX: 0.5, moveY: 0, buttons: 0 });

  const { x, y } = await page.locator('.shoal-touch-button', { hasText: 'jump' }).boundingBox();
  await touch('touchStart', thumb, { id: 1, x: x + 30, y: y + 30 });
  expect(await tick()).toMatchObject({ moveX: 0.5, buttons: JUMP });
  await touch('touchEnd');
  expect(await tick()).toMatchObject({ moveX: 0, buttons: 0 });

  await page.touchscreen.tap(500, 100);
  expect(await tick()).toMatchObject({ aimX: 500, aimY: 100, pressed: FIRE });
  await page.evaluate(() => app.dispose());
  expect(await page.locator('.shoal-touch').count()).toBe(0);
});

test('a gamepad moves, aims and presses, and lets go when it is unplugged', async () => {
  const { page, tick } = await steer();
  // Chromium cannot emulate a gamepad, so the test stands in for the browser's list of them.
  const hold = (axes, ...down) =>
    page.evaluate(
      ([axes, down]) => {
        const buttons = Array.from({ length: 16 }, (_, i) => ({ pressed: down.includes(i) }));
        navigator.getGamepads = () => [null, axes && { axes, buttons }];
      },
      [axes, down],
    );
  await hold([0.1, -0.1, 0, 0]);
  expect(await tick()).toMatchObject({ moveX: 0, moveY: 0 });
  await hold([0, 0, 0, 1], 1);
  expect(await tick()).toMatchObject({ aimX: 320, aimY: 440, pressed: JUMP });
  await hold([-0.6, 0, 0, 0], 0);
  expect(await tick()).toMatchObject({ moveX: expect.closeTo(-0.5), buttons: FIRE, released: JUMP });
  await hold([0, 0, 0, 0], 0, 13);
  expect(await tick()).toMatchObject({ moveX: 0, moveY: 1, buttons: FIRE });
  await hold(null);
  expect(await tick()).toMatchObject({ moveY: 0, buttons: 0 });
});

test('the page keeps its scrolling keys unless the game has a player', async () => {
  for (const [entities, prevented] of [
    [[], false],
    [[SHIP], true],
  ]) {
    const { page } = await steer(entities);
    await page.evaluate(() => addEventListener('keydown', (event) => (window.prevented = event.defaultPrevented)));
    await page.keyboard.press('ArrowDown');
    expect(await page.evaluate(() => window.prevented)).toBe(prevented);
  }
});
