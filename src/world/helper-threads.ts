// Starts a world's helper threads and sets them to work.
import { Worker } from '#platform';
import type { HelperApi } from '../../workers/helper.ts';
import type { Attachment } from '../core/memory/heap.ts';
import type { WorkerFactory } from '../core/platform/types.ts';
import type { WorkerGroup } from '../core/threads/worker-group.ts';
import type { Schema } from '../core/schema.ts';
import type { Settings } from '../core/settings.ts';
import { checkSameGame, fingerprintOf } from './fingerprint.ts';

/** A worker that knows no game, and so can help only with the built-ins. */
export const builtInWorker: WorkerFactory = () =>
  new Worker(new URL('../../workers/built-in.ts', import.meta.url), { type: 'module' });

export async function startHelpers(
  workers: WorkerGroup,
  worker: WorkerFactory,
  schema: Schema,
  settings: Settings,
  attachment: Attachment,
): Promise<void> {
  const start = async (thread: number): Promise<void> => {
    const { api } = await workers.start<HelperApi>(worker);
    const fingerprint = await workers.guard(api.fingerprint());
    if (fingerprint) checkSameGame(fingerprintOf(schema), fingerprint);
    await workers.guard(api.help(attachment, settings, thread));
  };
  await Promise.all(Array.from({ length: settings.threads - 1 }, (_, i) => start(i + 1)));
}
