// Two pages in Chromium, in lockstep with a real host on loopback.
import { Owner, Player, Transform } from 'shoal-engine';
import { host } from 'shoal-engine/net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pixelsOf, useBrowser } from '../support/browser.ts';
import skirmish, { COLOURS, Tally, Unit } from './fixtures/skirmish.ts';
import { hashesFromNowOn } from './lockstep-support.ts';

const { open } = useBrowser({ bundle: ['/tests/net/fixtures/skirmish.html'] });
const PATIENCE = { timeout: 90_000, interval: 100 };
const YELLOW = 0xffff00;

test('two pages play in lockstep, each with its own camera and selection, and are mended', async () => {
  const desyncs = [];
  // The ballast makes a state of several parts, so that there is progress to show.
  const params = { units: 60, ballast: new Uint8Array(2 ** 21) };
  const options = { port: 0, capacity: 2000, threads: 1, seed: 9, params, idleSeconds: 60 };
  const running = await host(skirmish, { ...options, onDesync: (desync) => desyncs.push(desync) });
  onTestFinished(() => running.dispose());
  const { world, port } = running;
  const join = async (threads, isolated) => {
    const path = `/tests/net/fixtures/skirmish.html?connect=ws://127.0.0.1:${port}&threads=${threads}`;
    const opened = await open(path, { isolated });
    await opened.page.waitForFunction('window.joined');
    await opened.page.evaluate('joined');
    await opened.page.waitForFunction('app.player');
    return opened;
  };
  const [first, second] = [await join(2, true), await join(1, false)];
  const pages = [first.page, second.page];
  const onBoth = (code) => Promise.all(pages.map((page) => page.evaluate(code)));
  expect(
    await onBoth('[app.client, app.stats().capacity, bars.at(-1).value, bars.some((bar) => bar.isConnected)]'),
  ).toEqual([
    [1, 2000, 1, false],
    [2, 2000, 1, false],
  ]);

  const shipOf = (client) => world.get(world.entityAt(world.query({ all: [Player, Owner] })[client - 1]), Transform);
  await second.page.keyboard.down('ArrowDown');
  await vi.waitUntil(() => shipOf(2).y > 200, PATIENCE);
  await second.page.keyboard.up('ArrowDown');
  // Inputs that are still on their way would move the ship from under the picks below.
  await vi.waitUntil(async () => {
    const [{ y }, { tick }] = [shipOf(2), world];
    await vi.waitUntil(() => world.tick > tick + 30, PATIENCE);
    return shipOf(2).y === y;
  }, PATIENCE);
  expect(shipOf(1)).toMatchObject({ x: 100, y: 100 });
  await vi.waitFor(async () => {
    for (const [i, page] of pages.entries()) {
      const { x, y } = shipOf(i + 1);
      expect(await page.evaluate('app.camera')).toEqual({ x, y, zoom: 1 });
      const { left, right, top, bottom } = (await pixelsOf(page)).find(COLOURS[i + 1]);
      expect([(left + right) / 2, (top + bottom) / 2]).toEqual([expect.closeTo(320, -0.5), expect.closeTo(240, -0.5)]);
    }
  }, PATIENCE);

  const selected = await second.page.evaluate(`(async () => {
    const [from, to] = [{ x: -1e5, y: 1e5 }, { x: 1e5, y: -1e5 }];
    const units = await app.pickAll(from, to, { all: [skirmish.Unit] });
    const own = await app.pickAll(from, to, { owner: app.client });
    const middle = await app.pickAll({ x: 315, y: 235 }, { x: 325, y: 245 }, { all: [shoal.Player] });
    app.highlight([...units, app.player]);
    app.send(skirmish.Order({ units, x: 5 }));
    app.send(skirmish.Chat({ text: '<b>go</b> 🐟' }));
    return { units: units.length, own: [...own, ...middle].map((entity) => entity === app.player) };
  })()`);
  expect(selected.own).toEqual([true, true]);
  expect(selected.units).toBeGreaterThan(50);
  const said = ['joined 2', `2 orders ${selected.units}`, '2: <b>go</b> 🐟'];
  await vi.waitFor(async () => expect(await onBoth('heard')).toEqual([['joined 1', ...said], said]), PATIENCE);
  expect(Math.max(...world.columns(Unit).orders)).toBe(1);
  const shots = [await pixelsOf(first.page), await pixelsOf(second.page)];
  expect(shots.map((pixels) => pixels.find(YELLOW).count > 0)).toEqual([false, true]);

  const { tick } = world;
  await Promise.all(pages.map((page) => page.waitForFunction(`app.stats().tick > ${tick + 130}`)));
  expect(desyncs).toEqual([]);
  world.paused = true;
  world.resource(Tally).heat[0] = 5;
  const hashes = hashesFromNowOn(world);
  await vi.waitFor(async () => {
    for (const hash of await onBoth('app.hash()')) expect(hashes).toContain(hash);
    expect(desyncs).toHaveLength(2);
  }, PATIENCE);
  expect(desyncs.map(({ column }) => column)).toEqual(['Tally.heat', 'Tally.heat']);
  expect(first.warnings).toEqual([expect.stringContaining('first in Tally.heat')]);
  expect([...first.errors, ...second.errors]).toEqual([]);
}, 300_000);
