// Workers and files in Node. browser.ts exports the same names.
import { open } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { createContext, Script } from 'node:vm';
import { parentPort, Worker as NodeWorker, type MessagePort } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import nodeAdapter from 'comlink/dist/umd/node-adapter.js';
import { ShoalError } from '../errors.ts';
import type { WorkerHandle } from './types.ts';

/** Code that lets a worker load TypeScript. Node takes a loader only from inside the worker. */
function typeScriptLoader(script: URL): string {
  let forRequire: string, forImport: string;
  try {
    const { resolve } = createRequire(script);
    // Only the ES module build of tsx can register itself, and `require.resolve` finds its CommonJS twin.
    [forRequire, forImport] = ['tsx/cjs/api', 'tsx/esm/api'].map((name) =>
      JSON.stringify(pathToFileURL(resolve(name).replace(/\.cjs$/, '.mjs')).href),
    );
  } catch (cause) {
    // Later versions of Node strip types themselves.
    if ((process.features as { typescript?: unknown }).typescript) return '';
    const detail = `the worker ${script.href} is TypeScript, which Node runs through tsx. Run "npm install -D tsx".`;
    throw new ShoalError('WORKER_FAILED', detail, { cause });
  }
  // In a project without "type": "module", the script is loaded by `require`.
  return `(await import(${forRequire})).register(); (await import(${forImport})).register();`;
}

class ScriptWorker extends NodeWorker {
  constructor(script: URL | string) {
    const url = typeof script === 'string' && !script.startsWith('file:') ? pathToFileURL(script) : new URL(script);
    const loader = /\.[cm]?ts$/.test(url.pathname) ? typeScriptLoader(url) : '';
    super(`(async () => { ${loader} await import(${JSON.stringify(url.href)}); })()`, { eval: true });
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

/** Its declarations describe a default export, which is the module itself. */
const adapt = nodeAdapter as unknown as (port: NodeWorker | MessagePort) => Endpoint;

export function endpointOf(worker: WorkerHandle): Endpoint {
  return adapt(worker as NodeWorker);
}

/** The way to whoever started this worker, or null outside a worker. */
export function parentEndpoint(): Endpoint | null {
  return parentPort && adapt(parentPort);
}

export function onWorkerFailure(worker: WorkerHandle, listener: (reason: unknown) => void): void {
  const reasonFor = (code: number): string =>
    `it exited with code ${code}.${code === 0 ? ' Does its script call serve(game)?' : ''}`;
  (worker as NodeWorker).on('error', listener).on('exit', (code) => listener(reasonFor(code)));
  // Node can answer this only about a worker that it has once seen running.
  (worker as NodeWorker).on('message', () => hasEnded(worker));
}

/** Whether a worker has been ended, for a thread that is blocked and so hears no event. Node then reports −1. */
export function hasEnded(worker: WorkerHandle): boolean {
  return (worker as NodeWorker).performance.eventLoopUtilization().idle < 0;
}

/** Runs when this worker ends itself, though not when it is terminated from outside. */
export function onOwnExit(listener: () => void): void {
  process.on('exit', listener);
}

export function letProcessExit(worker: WorkerHandle): void {
  (worker as NodeWorker).unref();
}

/** Returns a function that runs `work`, and says whether it had to be cut short. Each call starts a timer thread. */
export function timeLimited(work: () => void, limitMs: number): () => boolean {
  const [script, context] = [new Script('work()'), createContext({ work })];
  return () => {
    try {
      script.runInContext(context, { timeout: Math.min(limitMs, 2 ** 31), displayErrors: false });
      return false;
    } catch (thrown) {
      if ((thrown as { code?: string })?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return true;
      throw thrown;
    }
  };
}

/** Text is a path unless it starts as a URL does. */
export function urlOf(source: string): URL {
  return /^(https?|file|data|blob):/i.test(source) ? new URL(source) : pathToFileURL(source);
}

export async function openFile(url: URL): Promise<Response> {
  if (url.protocol !== 'file:') return fetch(url);
  const file = await open(url);
  const headers = { 'content-length': String((await file.stat()).size) };
  return new Response(Readable.toWeb(file.createReadStream()) as ReadableStream, { headers });
}
