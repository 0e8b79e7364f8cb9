// The worker that `createWorld` starts when it is given none. It runs kernels, and knows no game.
import { WorkerThread } from '../src/core/threads/worker-thread.ts';
import { helpWith, listen } from './helper.ts';

listen({ fingerprint: () => null, help: helpWith(async (heap) => new WorkerThread(heap)) });
