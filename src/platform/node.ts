// Workers in Node. browser.ts exports the same names.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { parentPort, Worker as NodeWorker, type MessagePort } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import { ShoalError } from '../errors.ts';
import type { WorkerHandle } from './types.ts';

/** Node takes a TypeScript loader only from inside the worker, so such a worker starts from this script. */
function bootScript(script: URL): string {
  let loader: URL;
  try {
    // Only the ES module build of tsx can register itself, and `require.resolve` finds its CommonJS twin.
    loader = pathToFileURL(
      createRequire(script)
        .resolve('tsx/esm/api')
        .replace(/\.cjs$/, '.mjs'),
    );
  } catch (cause) {
    const detail = `the worker ${script.href} is TypeScript, which Node runs through tsx. Run "npm install -D tsx".`;
    throw new ShoalError('WORKER_FAILED', detail, { cause });
  }
  const [loaderText, scriptText] = [loader, script].map((url) => JSON.stringify(url.href));
  return `import(${loaderText}).then((tsx) => { tsx.register(); return import(${scriptText}); });`;
}

class ScriptWorker extends NodeWorker {
  constructor(script: URL | string) {
    const url = typeof script === 'string' && !script.startsWith('file:') ? pathToFileURL(script) : new URL(script);
    const typed = /\.m?ts$/.test(url.pathname);
    super(typed ? bootScript(url) : url, { eval: typed });
  }
}

/** The browser's `Worker`, or in Node a worker thread that is started the same way and may be TypeScript. */
export const Worker: new (script: URL | string, options?: { type?: 'module'; name?: string }) => WorkerHandle =
  ScriptWorker;

export function coreCount(): number {
  return availableParallelism();
}

export function canShareMemory(): boolean {
  return true;
}

export function canBlock(): boolean {
  return true;
}

function adapt(port: NodeWorker | MessagePort): Endpoint {
  const wrappers = new WeakMap<object, (data: unknown) => void>();
  return {
    postMessage: (message, transfer) => port.postMessage(message, transfer as ArrayBuffer[]),
    addEventListener(_type, listener) {
      const wrapper = (data: unknown): void => (listener as EventListener)({ data } as MessageEvent);
      wrappers.set(listener, wrapper);
      port.on('message', wrapper);
    },
    removeEventListener(_type, listener) {
      const wrapper = wrappers.get(listener);
      if (wrapper) port.off('message', wrapper);
    },
  };
}

export function endpointOf(worker: WorkerHandle): Endpoint {
  return adapt(worker as NodeWorker);
}

/** The way to whoever started this worker, or null outside a worker. */
export function parentEndpoint(): Endpoint | null {
  return parentPort && adapt(parentPort);
}

export function onWorkerFailure(worker: WorkerHandle, listener: (reason: unknown) => void): void {
  (worker as NodeWorker).on('error', listener).on('exit', (code) => listener(`it exited with code ${code}`));
}

/** Runs when this worker ends itself, though not when it is terminated from outside. */
export function onOwnExit(listener: () => void): void {
  process.on('exit', listener);
}

export function letProcessExit(worker: WorkerHandle): void {
  (worker as NodeWorker).unref();
}
