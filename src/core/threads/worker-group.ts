// The workers of one world, as whoever started them sees them: starting, calling through comlink, and ending.
// A comlink call to a dead worker stays pending for ever, so every call races against failure and disposal.
import { endpointOf, hasEnded, letProcessExit, onWorkerFailure } from '#platform';
import { wrap, type Endpoint, type Remote } from 'comlink';
import { asShoalError, formatCount, ShoalError, wrapError } from '../errors.ts';
import type { WorkerFactory, WorkerHandle } from '../platform/types.ts';

/** A worker posts this once it listens. A call made sooner can be lost. */
export const READY = 'shoal:ready';
/** Workers load their scripts over the network, so this is far longer than any tick may take. */
const START_TIMEOUT_MS = 60_000;

/**
 * Comlink holds an endpoint for as long as a proxy of it lives, and a worker's listeners lead back to those proxies and
 * to the world's memory. So comlink gets this instead of the worker, and it lets go of the worker in `detach`.
 */
class DetachableEndpoint implements Endpoint {
  constructor(private endpoint: Endpoint | undefined) {}

  postMessage(...message: Parameters<Endpoint['postMessage']>): void {
    this.endpoint?.postMessage(...message);
  }

  addEventListener(...listener: Parameters<Endpoint['addEventListener']>): void {
    this.endpoint?.addEventListener(...listener);
  }

  removeEventListener(...listener: Parameters<Endpoint['removeEventListener']>): void {
    this.endpoint?.removeEventListener(...listener);
  }

  detach(): void {
    this.endpoint = undefined;
  }
}

export class WorkerGroup {
  /** Hears of the first worker that fails. */
  onFailure: (error: ShoalError) => void = () => {};
  private readonly workers: WorkerHandle[] = [];
  private readonly endpoints: DetachableEndpoint[] = [];
  private readonly pending = new Set<(error: ShoalError) => void>();
  private ended: ShoalError | undefined;
  private terminated: Promise<unknown> | undefined;

  /** Starts a worker, and resolves to what it exposes once it is ready. */
  async start<Api>(factory: WorkerFactory): Promise<{ api: Remote<Api>; worker: WorkerHandle }> {
    if (this.ended) throw this.ended;
    const worker = create(factory);
    this.workers.push(worker);
    onWorkerFailure(worker, (reason) => this.fail(wrapError('WORKER_FAILED', 'a worker failed', reason)));
    const endpoint = new DetachableEndpoint(endpointOf(worker));
    this.endpoints.push(endpoint);
    const ready = new Promise<void>((resolve) => {
      endpoint.addEventListener('message', (event) => (event as MessageEvent).data === READY && resolve());
    });
    const detail = `a worker was not ready after ${formatCount(START_TIMEOUT_MS)} ms. Does its script call serve(game)?`;
    const timer = setTimeout(() => this.fail(new ShoalError('WORKER_FAILED', detail)), START_TIMEOUT_MS);
    await this.guard(ready).finally(() => clearTimeout(timer));
    return { api: wrap<Api>(endpoint), worker };
  }

  /** Settles as `call` does, unless a worker fails or the group is disposed of first. */
  guard<T>(call: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) reject(this.ended);
      this.pending.add(reject);
      call.then(resolve, reject).finally(() => this.pending.delete(reject));
    });
  }

  /** Whether a worker is known to have ended, even if its event has yet to arrive. */
  hasLostWorker(): boolean {
    return this.workers.some((worker) => hasEnded(worker));
  }

  /** From here on, the workers alone do not keep Node running. */
  letProcessExit(): void {
    this.workers.forEach((worker) => letProcessExit(worker));
  }

  async dispose(): Promise<void> {
    this.end(new ShoalError('DISPOSED', 'this world has been disposed of.'));
    for (const endpoint of this.endpoints) endpoint.detach();
    await (this.terminated ??= Promise.all(this.workers.map((worker) => worker.terminate())));
  }

  private fail(error: ShoalError): void {
    if (this.ended) return;
    this.end(error);
    this.onFailure(error);
  }

  private end(reason: ShoalError): void {
    this.ended ??= reason;
    for (const reject of this.pending) reject(this.ended);
    this.pending.clear();
  }
}

function create(factory: WorkerFactory): WorkerHandle {
  let worker: WorkerHandle;
  try {
    worker = factory();
  } catch (thrown) {
    throw asShoalError('WORKER_FAILED', 'a worker could not be started', thrown);
  }
  if (typeof worker?.terminate === 'function') return worker;
  throw new ShoalError('INVALID_ARGUMENT', '"worker" must return a new Worker each time it is called.');
}
