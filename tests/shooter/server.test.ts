// `npm run server` as a process of its own, and the built shooter against it in Chromium.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { createClient, webSocketLink } from 'shoal-engine/net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import game, { ONLINE_CAPACITY } from '../../examples/shooter/game.ts';
import { SEAT_TINTS } from '../../examples/shooter/pictures.ts';
import { isNear, pixelsOf, useBrowser } from '../support/browser.ts';

const { open } = useBrowser({ bundle: [] });
const PATIENCE = { timeout: 240_000, interval: 100 };
const SCREEN = { width: 640, height: 360 };
/** The rows of pixels, below the title's letters, in which the first two ships start. */
const [TOP, BOTTOM] = [200, 290];

function runServer(...flags: string[]) {
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  // Vitest's own value would make the build a development one.
  const env = { ...process.env, NODE_ENV: undefined };
  const child = spawn(process.execPath, ['--import', 'tsx', 'scripts/server.ts', ...flags], { cwd, env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const server = { child, output: '', exited: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (server.output += text));
  return server;
}

async function addressOf(server): Promise<string> {
  await vi.waitUntil(() => /http:\S+\n/.test(server.output) || server.child.exitCode !== null, PATIENCE);
  expect(server.output).toMatch(/http:\/\/127\.0\.0\.1:\d+\/\n/);
  return server.output.match(/http:\S+/)[0];
}

/** A player with no page, who stays until the test ends. */
async function takeSeat(address) {
  const link = webSocketLink(new WebSocket(`${address.replace('http', 'ws')}play`));
  const client = await createClient(game, link, { capacity: ONLINE_CAPACITY });
  const timer = setInterval(() => client.step({}), 100);
  const leave = () => (clearInterval(timer), client.dispose());
  onTestFinished(leave);
  await vi.waitUntil(() => client.ready, PATIENCE);
  return leave;
}

/** The leftmost pixel of a seat's colour. On the title, only its ship has that colour. */
async function shipOn(page, seat) {
  const pixels = await pixelsOf(page);
  for (let x = 0; x < SCREEN.width; x++) {
    for (let y = TOP; y < BOTTOM; y++) if (isNear(pixels.at(x, y), SEAT_TINTS[seat], 20)) return x;
  }
  return undefined;
}

test("two pages play together, a killed client's ship leaves, and with the server gone a page plays alone or waits", async () => {
  const server = runServer('--port', '0');
  const address = await addressOf(server);
  const errorLists = [];
  async function join(colour) {
    const { page, errors } = await open(address, { viewport: SCREEN });
    errorLists.push(errors);
    await page.waitForFunction('window.app');
    // Drawing in software at full rate would starve the other pages and the server.
    await page.evaluate('app.pixi.ticker.maxFPS = 4');
    await page.getByText(`Yours is the ${colour} ship`).waitFor();
    expect(await page.evaluate('crossOriginIsolated')).toBe(true);
    return page;
  }
  const eventually = (read) => expect.poll(read, PATIENCE);
  const [gold, green] = [await join('gold'), await join('green')];

  await green.keyboard.down('ArrowRight');
  await eventually(() => shipOn(gold, 1)).toBeGreaterThan(600);
  await green.keyboard.up('ArrowRight');
  await eventually(() => shipOn(green, 1)).toBeGreaterThan(600);
  await eventually(() => shipOn(green, 0)).toBeLessThan(100);

  const crashed = gold.waitForEvent('crash');
  void (await gold.context().newCDPSession(gold)).send('Page.crash').catch(() => {});
  await crashed;
  await eventually(() => server.output).toContain('Player 1 has gone');
  await eventually(() => green.locator('.news').textContent()).toBe('A partner has left.');
  await eventually(() => shipOn(green, 0)).toBeUndefined();

  // A newcomer takes the free seat, starts the match for both, and scores for both.
  const newcomer = await join('gold');
  await newcomer.keyboard.down('Space');
  await green.getByText('Dive', { exact: true }).waitFor({ state: 'hidden' });
  await eventually(() => green.locator('.score').first().textContent()).toMatch(/^[1-9]/);
  // A key that is still held would start the game alone too.
  await newcomer.keyboard.up('Space');

  expect(await green.locator('.news').textContent()).toMatch(/^A partner /);
  expect(errorLists.flat()).toEqual([]);

  server.child.kill('SIGINT');
  expect(await server.exited).toBe(0);
  for (const page of [newcomer, green]) await page.getByRole('heading', { name: /has stopped|No answer/ }).waitFor();
  await newcomer.getByRole('button', { name: 'Try again' }).click();
  // The buttons move when the reason changes.
  await newcomer.getByRole('heading', { name: 'No answer' }).waitFor();
  await newcomer.getByRole('button', { name: 'Play alone' }).click();
  await newcomer.getByText('Dive', { exact: true }).click();
  await newcomer.getByRole('button', { name: 'Pause' }).waitFor();
  await newcomer.close();

  // The other page joins the next server by itself.
  const folder = mkdtempSync(`${tmpdir()}/shoal-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await addressOf(runServer('--port', new URL(address).port, '--save', `${folder}/tide.save`));
  await green.getByText('Yours is the gold ship').waitFor();
  expect(await green.getByRole('link', { name: /Play Tide/ }).getAttribute('href')).toBe('examples/tide/?online');
}, 600_000);

test('a fifth player is told that the sea is full, and joins when a seat is free', async () => {
  const address = await addressOf(runServer('--port', '0'));
  const [leave] = await Promise.all([1, 2, 3, 4].map(() => takeSeat(address)));
  const { page } = await open(address, { viewport: { width: 320, height: 240 } });
  await page.getByRole('heading', { name: 'This sea is full' }).waitFor();
  await leave();
  await page.getByText(/Yours is the \w+ ship/).waitFor();

  // The team of four has twelve lives, and gains none when a player reloads. A new tab takes a closed tab's secret.
  await page.getByText('Dive', { exact: true }).click();
  await page.locator('.lives', { hasText: '12' }).waitFor({ state: 'attached' });
  await page.reload();
  await page.getByText(/Yours is the \w+ ship/).waitFor();
  expect(Number(await page.locator('.lives').textContent())).toSatisfy((lives) => lives > 0 && lives <= 12);
  const tokenOf = (each) => each.evaluate("sessionStorage['shooter.seat']");
  const token = await tokenOf(page);
  await page.goto('about:blank');
  const tab = await page.context().newPage();
  await tab.goto(address);
  await tab.getByText(/Yours is the \w+ ship/).waitFor();
  expect([await tokenOf(tab), token]).toEqual([token, expect.any(String)]);
}, 400_000);

test('it keeps a site that is up to date, and says so when its port is taken', async () => {
  const { port } = new URL(await addressOf(runServer('--port', '0')));
  const second = runServer('--port', port);
  expect(await second.exited).toBe(1);
  expect(second.output).toMatch(new RegExp(`^Port ${port} is already in use`));
}, 400_000);

test.each([
  [['--port', '80x'], '--port must be from 0 to 65535, but is "80x".'],
  [['--host', ''], '--host must be an address'],
  [
    ['--horde', '30000'],
    '--horde must be one of 10000, 25000, 50000, 100000, 250000, 500000, 1000000, but is "30000".',
  ],
  [['--origin', 'example.com'], '--origin must be such as https://example.com, but is "example.com".'],
  [['--prot', '1'], "Unknown option '--prot'"],
])('%j is refused, with the usage', async (flags, message) => {
  const server = runServer(...flags);
  expect(await server.exited).toBe(1);
  expect(server.output).toContain(message);
  expect(server.output).toContain('Usage: npm run server');
});
