// A helper attaches to a world's buffer, then claims work until the world stops. It takes no messages after that.
import { onOwnExit, parentEndpoint } from '#platform';
import { expose } from 'comlink';
import { ShoalError } from '../src/core/errors.ts';
import { Heap, type Attachment } from '../src/core/memory/heap.ts';
import { READY } from '../src/core/threads/worker-group.ts';
import type { WorkerThread } from '../src/core/threads/worker-thread.ts';
import type { Settings } from '../src/core/settings.ts';

export interface HelperApi {
  /** The game that this worker serves, or null if it serves none. */
  fingerprint(): string[] | null;
  /** Resolves once the helper has attached. */
  help(attachment: Attachment, settings: Settings, thread: number): Promise<void>;
}

export function helpWith(createThread: (heap: Heap, settings: Settings) => Promise<WorkerThread>): HelperApi['help'] {
  return async (attachment, settings, index) => {
    const thread = await createThread(await Heap.attach(attachment, index), settings);
    onOwnExit(() =>
      thread.signals.fail(new ShoalError('WORKER_FAILED', `a worker exited in "${thread.lastTaskName()}".`)),
    );
    // The loop blocks, so it starts only once comlink has sent its reply.
    setTimeout(() => thread.help());
  };
}

/** Offers `api` to whoever started this worker. */
export function listen(api: HelperApi): void {
  const endpoint = parentEndpoint();
  if (!endpoint) throw new ShoalError('INVALID_ARGUMENT', "serve must be called in a worker's script.");
  expose(api, endpoint);
  endpoint.postMessage(READY);
}
