// `npm run server`: serves the built site and hosts the shooter, Tide and Clash on the same port.
import { existsSync, readdirSync, statSync } from 'node:fs';
import type { Server } from 'node:http';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Worker } from 'shoal-engine';
import { host, type Drop } from 'shoal-engine/net';
import { build, preview, type Plugin } from 'vite';
import { hostClash } from '../examples/clash/host.ts';
import game, { ONLINE_CAPACITY } from '../examples/shooter/game.ts';
import { hostTide } from '../examples/tide/host.ts';
import { USUAL_HORDE, HORDES } from '../examples/tide/rules/siege.ts';
import { GRACE_SECONDS } from '../examples/shooter/rules/referee.ts';
import { SEAT_TINTS } from '../examples/shooter/pictures.ts';

const USAGE = `Usage: npm run server -- [--port 8080] [--host 127.0.0.1] [--horde 100000] [--save FILE] [--origin https://example.com]...
  --port    0 takes any that is free
  --host    the address to listen on; 0.0.0.0 lets other machines join
  --horde   the largest horde in Tide; a smaller one asks less memory of each player's device
  --save    the file that keeps Tide's siege across a restart; by default tide-PORT-HORDE.save, and none with port 0
  --origin  a page that may join; needed when players use a domain name`;

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const VITE = { configFile: join(ROOT, 'vite.config.ts'), logLevel: 'error' } as const;
const SITE_SOURCES = [
  'index.html',
  'vite.config.ts',
  'package.json',
  'package-lock.json',
  'examples',
  'public',
  'src',
  'workers',
];

interface Flags {
  port: number;
  hostname: string;
  origins: string[] | undefined;
  horde: number;
  saveFile: string | undefined;
}

function readFlags(): Flags {
  const { values } = parseArgs({
    options: {
      port: { type: 'string', default: '8080' },
      host: { type: 'string', default: '127.0.0.1' },
      horde: { type: 'string', default: String(USUAL_HORDE) },
      save: { type: 'string' },
      origin: { type: 'string', multiple: true },
      help: { type: 'boolean' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const port = /^\d+$/.test(values.port) ? Number(values.port) : NaN;
  if (!(port <= 65_535)) throw new Error(`--port must be from 0 to 65535, but is "${values.port}".`);
  if (!URL.canParse(`http://${inUrl(values.host)}:1`) || /[/@?#]/.test(values.host)) {
    throw new Error(`--host must be an address such as 0.0.0.0, but is "${values.host}".`);
  }
  const odd = values.origin?.find((origin) => !URL.canParse(origin) || !new URL(origin).host);
  if (odd !== undefined) throw new Error(`--origin must be such as https://example.com, but is "${odd}".`);
  const horde = Number(values.horde.replaceAll(/[,_]/g, ''));
  if (!HORDES.includes(horde))
    throw new Error(`--horde must be one of ${HORDES.join(', ')}, but is "${values.horde}".`);
  const saveFile = values.save ?? (port === 0 ? undefined : join(ROOT, `tide-${port}-${horde}.save`));
  return { port, hostname: values.host, origins: values.origin, horde, saveFile };
}

const inUrl = (hostname: string): string => (hostname.includes(':') ? `[${hostname}]` : hostname);

function addressesOf(hostname: string): string[] {
  if (hostname !== '0.0.0.0' && hostname !== '::') return [inUrl(hostname)];
  const all = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return all.filter(({ family }) => family === 'IPv4').map(({ address }) => address);
}

/** When a file, or anything in a folder, last changed. */
function changedAt(path: string): number {
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => changedAt(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

/** A page that is older than the game would be refused by the server. */
async function buildIfStale(): Promise<void> {
  const page = join(ROOT, 'site/index.html');
  if (existsSync(page) && SITE_SOURCES.every((source) => changedAt(join(ROOT, source)) < changedAt(page))) return;
  console.log('Building the site…');
  await build(VITE);
}

/** The bare address joins the server. Any other, such as `/?players=1`, is left as on a static host. */
const joinByDefault: Plugin = {
  name: 'join-by-default',
  configurePreviewServer({ middlewares }) {
    middlewares.use((request, response, next) => {
      if (request.url === '/') response.writeHead(302, { location: './?online' }).end();
      else next();
    });
  },
};

function logDrop({ client, detail, mayReturn }: Drop): void {
  console.log(
    `${client ? `Player ${client} has gone${mayReturn ? ' for now' : ''}` : 'Refused a connection'}: ${detail}.`,
  );
}

async function serve(): Promise<void> {
  const { port, hostname, origins, horde, saveFile } = readFlags();
  await buildIfStale();
  const allowedHosts = origins?.map((origin) => new URL(origin).hostname.replace(/^\*/, ''));
  const listening = { host: hostname, port, strictPort: true, allowedHosts };
  const site = await preview({ ...VITE, plugins: [joinByDefault], preview: listening });
  const running = await host(game, {
    server: site.httpServer as Server,
    path: '/play',
    origins,
    params: { online: true },
    capacity: ONLINE_CAPACITY,
    // A thousand entities do not repay more.
    threads: 2,
    worker: () => new Worker(new URL('../examples/shooter/worker.ts', import.meta.url), { type: 'module' }),
    maxClients: SEAT_TINTS.length,
    sendRate: 30,
    graceSeconds: GRACE_SECONDS,
    admit: ({ token }) => ({ account: token }),
    onDrop: logDrop,
  });
  const tide = await hostTide({ server: site.httpServer as Server, origins, saveFile, onDrop: logDrop }, horde);
  const clash = await hostClash({ server: site.httpServer as Server, origins, onDrop: logDrop });
  const stop = (): void =>
    void Promise.all([running, tide, clash].map((each) => each.dispose())).then(() => process.exit(0));
  for (const signal of ['SIGINT', 'SIGTERM']) {
    // Vite's own listener would end the process before the players are told why, and before the siege is saved.
    process.removeAllListeners(signal).once(signal, stop);
  }
  console.log(`Open one of these addresses once for each player, up to ${SEAT_TINTS.length}:`);
  const pages = origins ?? addressesOf(hostname).map((address) => `http://${address}:${running.port}`);
  for (const page of pages) {
    console.log(`  The shooter:    ${page}/\n  Tide, in co-op: ${page}/examples/tide/?online`);
    console.log(`  Clash, for two: ${page}/examples/clash/?online`);
  }
}

await serve().catch((error: Error) => {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(1);
});
