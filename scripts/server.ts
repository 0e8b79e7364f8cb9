// `npm run server`: builds the site, serves it, and hosts the shooter on the same port.
import type { Server } from 'node:http';
import { networkInterfaces } from 'node:os';
import { parseArgs } from 'node:util';
import { Worker } from 'shoal-engine';
import { host } from 'shoal-engine/net';
import { build, preview } from 'vite';
import game from '../examples/shooter/game.ts';

const USAGE = `Usage: npm run server -- [--port 8080] [--host 127.0.0.1] [--origin https://example.com]...
  --host 0.0.0.0  lets other machines join
  --origin        a page that may join; needed when players use a domain name`;
const MAX_PLAYERS = 4;

function readFlags(): { port: number; hostname: string; origins: string[] | undefined } {
  const { values } = parseArgs({
    options: {
      port: { type: 'string', default: '8080' },
      host: { type: 'string', default: '127.0.0.1' },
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
  const odd = values.origin?.find((origin) => !URL.canParse(origin) || new URL(origin).origin !== origin);
  if (odd !== undefined) throw new Error(`--origin must be such as https://example.com, but is "${odd}".`);
  return { port, hostname: values.host, origins: values.origin };
}

function addressesOf(hostname: string): string[] {
  if (hostname !== '0.0.0.0' && hostname !== '::') return [hostname.includes(':') ? `[${hostname}]` : hostname];
  const all = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return all.filter(({ family }) => family === 'IPv4').map(({ address }) => address);
}

async function serve(): Promise<void> {
  const { port, hostname, origins } = readFlags();
  console.log('Building the site…');
  await build({ logLevel: 'error' });
  const allowedHosts = origins?.map((origin) => new URL(origin).hostname);
  const site = await preview({ logLevel: 'error', preview: { host: hostname, port, strictPort: true, allowedHosts } });
  const running = await host(game, {
    server: site.httpServer as Server,
    path: '/play',
    origins,
    params: { online: true },
    capacity: 20_000,
    // A few hundred entities do not repay more.
    threads: 2,
    worker: () => new Worker(new URL('../examples/shooter/worker.ts', import.meta.url), { type: 'module' }),
    maxClients: MAX_PLAYERS,
    sendRate: 30,
    onDrop: ({ client, detail }) =>
      console.log(`${client ? `Player ${client} has gone` : 'Refused a connection'}: ${detail}.`),
  });
  process.once('SIGINT', () => void Promise.all([running.dispose(), site.close()]).then(() => process.exit(0)));
  console.log(`Open this address once for each player, up to ${MAX_PLAYERS}:`);
  const pages = origins ?? addressesOf(hostname).map((address) => `http://${address}:${running.port}`);
  for (const page of pages) console.log(`  ${page}/?online`);
}

await serve().catch((error: Error) => {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(1);
});
