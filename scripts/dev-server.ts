// The repository's pages on a free loopback port, for the tests and the benchmarks.
import { createServer as createHttpServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';

/** A request with this header is answered as by a host that does not isolate its pages. */
export const NO_ISOLATION = 'x-no-isolation';

export interface DevServer {
  /** Such as `http://127.0.0.1:41234`. */
  origin: string;
  /** For a game's host to share. */
  http: Server;
  close(): Promise<void>;
}

/** `routes` answers requests for its paths instead of vite. */
export async function startDevServer(routes: Record<string, RequestListener> = {}): Promise<DevServer> {
  const http = createHttpServer();
  const vite = await createServer({
    configFile: fileURLToPath(new URL('../vite.config.ts', import.meta.url)),
    logLevel: 'error',
    appType: 'mpa',
    server: { middlewareMode: true, hmr: { server: http }, watch: null },
  });
  http.on('request', (request, response) => {
    if (request.headers[NO_ISOLATION]) {
      const setHeader = response.setHeader.bind(response);
      response.setHeader = (name, value) => (/^cross-origin/i.test(name) ? response : setHeader(name, value));
    }
    (routes[request.url!] ?? vite.middlewares)(request, response);
  });
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve));
  return {
    origin: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    http,
    async close() {
      await vite.close();
      http.closeAllConnections();
      await new Promise((resolve) => http.close(resolve));
    },
  };
}
