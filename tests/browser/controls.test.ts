import { expect, test } from 'vitest';
import { fingersOn, middleOf } from '../support/fingers.ts';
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

/** Gives the middle of a button over the canvas, which counts its `clicks`. */
async function addButton(page) {
  await page.evaluate(() => {
    window.clicks = 0;
    const button = Object.assign(document.createElement('button'), { textContent: 'Menu', onclick: () => clicks++ });
    document.body.appendChild(button).style.cssText = 'position:fixed;top:0;right:0;width:80px;height:50px';
  });
  return middleOf(page.getByText('Menu'));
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
  const fingers = await fingersOn(page);
  for (const x of [100, 124]) await fingers.down('thumb', { x, y: 300 });
  await expect.poll(tick, { timeout: 60_000 }).toMatchObject({ moveX: 0.5, moveY: 0, buttons: 0 });

  await fingers.down('finger', await middleOf(page.locator('.shoal-touch-button', { hasText: 'jump' })));
  expect(await tick()).toMatchObject({ moveX: 0.5, buttons: JUMP });
  for (const name of ['finger', 'thumb']) await fingers.up(name);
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

test('when the first of two gamepads is unplugged, the second keeps its player', async () => {
  const { page, tick } = await steer([SHIP, { ...SHIP, PlayerInput: { slot: 1 } }], { controls: [{}, {}] });
  /** Each gamepad in the browser's list pushes its stick along x. Gives both players' movement. */
  const plug = async (...pushes) => {
    await page.evaluate((pushes) => {
      navigator.getGamepads = () => pushes.map((x) => x && { axes: [x, 0], buttons: [] });
    }, pushes);
    return [(await tick(0)).moveX, (await tick(1)).moveX];
  };
  expect(await plug(1, -1)).toEqual([1, -1]);
  expect(await plug(null, -1)).toEqual([0, -1]);
  expect(await plug(null, -1, 1)).toEqual([1, -1]);
});

test("with touchAim 'stick', the right thumb aims from the player and fires, while the left one moves", async () => {
  const { page, tick } = await steer([SHIP], { controls: { touchAim: 'stick', face: 'aim' } }, { hasTouch: true });
  const fingers = await fingersOn(page);
  await fingers.down('right', { x: 500, y: 200 });
  expect(await tick()).toMatchObject({ aimX: 0, buttons: 0 });
  // The thumb is to the right of the ship, and pushes to the left.
  await fingers.down('right', { x: 450, y: 200 });
  await expect.poll(tick, { timeout: 60_000 }).toMatchObject({ aimX: 120, aimY: 240, buttons: FIRE });

  for (const y of [300, 400]) await fingers.down('left', { x: 100, y });
  await fingers.down('stray', { x: 600, y: 50 });
  const aimsLeft = { aimX: 120, angle: expect.closeTo(Math.PI) };
  await expect.poll(tick, { timeout: 60_000 }).toMatchObject({ moveY: 1, buttons: FIRE, ...aimsLeft });
  expect(await page.locator('.shoal-touch-stick:visible').count()).toBe(2);
  await fingers.up('right');
  expect(await tick()).toMatchObject({ moveY: 1, buttons: 0, ...aimsLeft });
});

test('a trigger at rest does not aim, on a gamepad without the standard mapping', async () => {
  const { page, tick } = await steer();
  await page.evaluate(() => (navigator.getGamepads = () => [{ mapping: '', axes: [1, 0, -1, 0], buttons: [] }]));
  await page.mouse.move(420, 200);
  expect(await tick()).toMatchObject({ moveX: 1, aimX: 420, aimY: 200 });
});

test('Space works a button that the keyboard has reached, but stays with the game after a click', async () => {
  const { page, tick } = await steer();
  await addButton(page);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  expect([await page.evaluate('clicks'), (await tick()).pressed]).toEqual([1, 0]);
  await page.getByText('Menu').click();
  await page.keyboard.press('Space');
  expect([await page.evaluate('clicks'), (await tick()).pressed]).toEqual([2, FIRE]);
});

test("with a thumb on the stick, a tap clicks the page's own button once", async () => {
  const { page } = await steer([SHIP], {}, { hasTouch: true });
  const button = await addButton(page);
  const fingers = await fingersOn(page);
  await fingers.down('thumb', { x: 100, y: 300 });
  await fingers.tap(button);
  await expect.poll(() => page.evaluate('clicks')).toBe(1);
  await fingers.up('thumb');
  await fingers.tap(button);
  await expect.poll(() => page.evaluate('clicks')).toBe(2);
});

test("a tap that follows a flick of the stick clicks the page's own button", async () => {
  const { page } = await steer([SHIP], {}, { hasTouch: true, isMobile: true });
  const button = await addButton(page);
  const fingers = await fingersOn(page);
  for (let flicks = 1; flicks <= 4; flicks++) {
    await fingers.flick({ x: 100, y: 400 }, { x: 100, y: 200 });
    await page.waitForTimeout(100);
    await fingers.tap(button);
    await expect.poll(() => page.evaluate('clicks')).toBe(flicks);
  }
});

test('a touch screen has its buttons from the start, and a touch that brings them back presses one', async () => {
  const { page, tick } = await steer([SHIP], {}, { hasTouch: true, isMobile: true });
  const fire = page.locator('.shoal-touch-button', { hasText: 'jump' });
  const place = await middleOf(fire);
  await page.mouse.click(10, 10);
  await tick();
  expect(await fire.count()).toBe(0);

  const fingers = await fingersOn(page);
  await fingers.down('finger', place);
  expect(await tick()).toMatchObject({ buttons: JUMP });
  await fingers.up('finger');
  expect(await tick()).toMatchObject({ buttons: 0 });
});

test.each([
  [false, true],
  [{}, false],
])('with controls %j, whether a finger on the canvas scrolls the page is %s', async (controls, scrolls) => {
  const { page } = await steer([SHIP], { controls }, { hasTouch: true });
  await page.evaluate(() => (document.body.style.height = '3000px'));
  const fingers = await fingersOn(page);
  for (let y = 400; y >= 200; y -= 50) await fingers.down('finger', { x: 400, y });
  await fingers.up('finger');
  await page.evaluate(() => requestFrame().then(requestFrame));
  expect(await page.evaluate(() => scrollY > 0)).toBe(scrolls);
});

test('under a CSS scale, the aim, `pick` and the touch buttons stay true to the picture', async () => {
  const { page, tick } = await steer([{ ...SHIP, Sprite: { width: 20 } }], {}, { hasTouch: true });
  await page.evaluate(() => {
    document.body.style.cssText += 'height:480px;transform-origin:0 0;transform:translate(100px,50px) scale(0.5)';
    app.pixi.canvas.onclick = ({ offsetX, offsetY }) => (window.picked = app.pick(offsetX, offsetY));
  });
  await page.mouse.click(100 + 160, 50 + 120);
  expect(await tick()).toMatchObject({ aimX: 320, aimY: 240 });
  expect(await page.evaluate(async () => (await picked) === app.resource(puppet.Totals).entities[0])).toBe(true);

  await page.touchscreen.tap(300, 60);
  const { x, y, width } = await page.locator('.shoal-touch-button', { hasText: 'fire' }).boundingBox();
  expect([x + width, y + width, width]).toEqual([420 - 24, 290 - 24, 68]);
});

test('on a canvas that a style has stretched, screen positions are still CSS pixels', async () => {
  const { page } = await open();
  const seen = await page.evaluate(async (ship) => {
    const own = new pixi.Application();
    await own.init({ preference: 'webgl', width: 160, height: 120, autoStart: false });
    document.body.appendChild(own.canvas).style.width = '320px';
    const app = await start([{ ...ship, Sprite: { width: 20 } }], { pixi: own });
    await app.step();
    const hit = (await app.pick(160, 120)) === app.resource(puppet.Totals).entities[0];
    return [app.worldToScreen(320, 240), app.screenToWorld(160, 120), hit];
  }, SHIP);
  expect(seen).toEqual([{ x: 160, y: 120 }, { x: 320, y: 240 }, true]);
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

test('an element of the page is a button, under a finger beside the stick and under the mouse', async () => {
  const { page } = await open({ hasTouch: true });
  await addButton(page);
  await page.evaluate(async (ship) => {
    const controls = { buttons: { jump: ['KeyJ', document.querySelector('button')] }, touch: [] };
    const app = await start([ship], { controls });
    document.querySelector('button').style.zIndex = 1;
    await app.step();
    window.input = async () => (
      await requestFrame(),
      await app.step(),
      app.get(app.resource(puppet.Totals).entities[0], shoal.PlayerInput)
    );
  }, SHIP);
  const input = () => page.evaluate(() => input());
  const button = await middleOf(page.getByText('Menu'));
  const fingers = await fingersOn(page);
  await fingers.down('stick', { x: 100, y: 300 });
  await fingers.down('stick', { x: 200, y: 300 });
  await fingers.down('thumb', button);
  expect(await input()).toMatchObject({ moveX: 1, buttons: JUMP, pressed: JUMP });
  await fingers.up('thumb');
  expect(await input()).toMatchObject({ moveX: 1, buttons: 0, released: JUMP });
  await fingers.up('stick');

  await page.mouse.move(button.x, button.y);
  await page.mouse.down();
  expect(await input()).toMatchObject({ buttons: JUMP });
  await page.mouse.move(100, 100);
  expect(await input()).toMatchObject({ buttons: 0 });
});
