// Workers and files in a browser. node.ts exports the same names.
import type { Endpoint } from 'comlink';
import type { WorkerHandle } from './types.ts';

export const Worker = globalThis.Worker;

export function coreCount(): number {
  return navigator.hardwareConcurrency || 1;
}

/** WebKitGTK isolates a page and still withholds shared memory. */
export function canShareMemory(): boolean {
  return globalThis.crossOriginIsolated === true && typeof SharedArrayBuffer !== 'undefined';
}

/** A page's own thread may not call `Atomics.wait`. */
export function canBlock(): boolean {
  return typeof document === 'undefined' && canShareMemory();
}

export function endpointOf(worker: WorkerHandle): Endpoint {
  return worker as globalThis.Worker;
}

/** The way to whoever started this worker, or null outside a worker. */
export function parentEndpoint(): Endpoint | null {
  return typeof document === 'undefined' ? (globalThis as unknown as Endpoint) : null;
}

export function onWorkerFailure(worker: WorkerHandle, listener: (reason: unknown) => void): void {
  (worker as globalThis.Worker).addEventListener('error', (event) => {
    event.preventDefault();
    listener(event.message ? `${event.message} (${event.filename}:${event.lineno})` : 'its script did not load');
  });
}

/** A browser cannot tell whether a worker has ended. */
export const hasEnded: (worker: WorkerHandle) => boolean = () => false;

/** A browser tells a worker nothing before it ends it. */
export const onOwnExit: (listener: () => void) => void = () => {};

/** Workers never keep a page open. */
export const letProcessExit: (worker: WorkerHandle) => void = () => {};

/** A browser cannot cut a thread's own work short. The page's watchdog ends a lead that has stalled. */
export const timeLimited: (work: () => void, limitMs: number) => () => boolean = (work) => () => {
  work();
  return false;
};

export function urlOf(source: string): URL {
  return new URL(source, globalThis.document?.baseURI ?? location.href);
}

export function openFile(url: URL): Promise<Response> {
  return fetch(url);
}
