// Pages in Chromium that play a level in lockstep, with a host that has read it from a file.
import { Owner, Player } from 'shoal-engine';
import { gameRoom } from 'shoal-engine/colyseus';
import { loadTiled } from 'shoal-engine/levels';
import { host } from 'shoal-engine/net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveRooms } from '../cluster/colyseus.ts';
import * as packages from '../cluster/packages.js';
import { pixelsOf, useBrowser } from '../support/browser.ts';
import fort, { GROUND, KEEPERS, map, WALL } from './fixtures/fort.ts';
import { hashesFromNowOn } from './lockstep-support.ts';

const { open } = useBrowser();
const PATIENCE = { timeout: 90_000, interval: 100 };
const level = await loadTiled(new URL('fixtures/fort.tmx', import.meta.url));

async function seatOf(page) {
  await page.waitForFunction('window.joined');
  await page.evaluate('joined');
  await page.waitForFunction('app.player');
  return page.evaluate('[app.client, app.player]');
}

function optionsWith(more) {
  const desyncs = [];
  const onDesync = (desync) => desyncs.push(desync);
  return { desyncs, options: { threads: 1, params: { level, crabs: 30 }, idleSeconds: 60, onDesync, ...more } };
}

test('each page has its own zoom, and one that is reloaded gets its keeper back, and the walls built since', async () => {
  const admit = ({ token }) => ({ account: token });
  const { options, desyncs } = optionsWith({ port: 0, capacity: 500, graceSeconds: 600, admit });
  const running = await host(fort, options);
  onTestFinished(() => running.dispose());
  const { world, port } = running;
  const path = `/tests/net/fixtures/fort.html?connect=ws://127.0.0.1:${port}`;
  const first = await open(path);
  await seatOf(first.page);
  const second = await open(path);
  const seat = await seatOf(second.page);

  await first.page.evaluate('app.zoom = 2; app.send(Build({ x: 5, y: 8 }))');
  await vi.waitUntil(() => map.isWall(world, 5, 8), PATIENCE);
  await second.page.reload();
  expect(await seatOf(second.page)).toEqual(seat);
  expect(world.query({ all: [Player, Owner] })).toHaveLength(2);

  const { tick } = world;
  await second.page.waitForFunction(`app.stats().tick > ${tick + 130}`);
  const hashes = hashesFromNowOn(world);
  await vi.waitFor(async () => {
    for (const [i, { page }] of [first, second].entries()) {
      expect(hashes).toContain(await page.evaluate('app.hash()'));
      const pixels = await pixelsOf(page);
      const { left, right } = pixels.find(KEEPERS[i + 1]);
      expect([(left + right) / 2, right - left]).toEqual([
        expect.closeTo(320, -0.5),
        expect.closeTo(40 / (i + 1), -0.5),
      ]);
      expect(Math.min(pixels.find(GROUND).count, pixels.find(WALL).count)).toBeGreaterThan(5000);
    }
  }, PATIENCE);
  expect([desyncs, ...first.errors, ...second.errors]).toEqual([[]]);
}, 300_000);

test("a page joins a Colyseus room in lockstep, and starts again with the room's capacity", async () => {
  const drops = [];
  const { options, desyncs } = optionsWith({ capacity: 700, onDrop: ({ reason }) => drops.push(reason) });
  const { server, url } = await serveRooms(packages, { fort: gameRoom(packages.Room, fort, options) }, 0);
  onTestFinished(() => server.gracefullyShutdown(false));
  const { page, errors } = await open(`/tests/net/fixtures/fort.html?colyseus=${url}`);
  await seatOf(page);
  await page.waitForFunction(`app.stats().tick > ${(await page.evaluate('app.stats().tick')) + 130}`);
  expect([await page.evaluate('app.stats().capacity'), drops, desyncs, errors]).toEqual([700, ['limits'], [], []]);
}, 300_000);
