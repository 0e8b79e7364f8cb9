// Keeps a host's world in a file, so that it outlasts the process.
import { readFile, rename, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { wrapError, type ShoalError } from '../../core/errors.ts';
import type { World } from '../../world/world.ts';

export class SaveFile {
  private readonly path: string;
  private writing: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly world: World,
    file: string | URL,
  ) {
    this.path = file instanceof URL ? fileURLToPath(file) : file;
  }

  /** Loads the file, if there is one. A file that does not load is an error, so that it is never written over. */
  async load(): Promise<void> {
    const bytes = await readFile(this.path).catch((thrown: NodeJS.ErrnoException) => {
      if (thrown.code !== 'ENOENT') throw wrapError('SAVE_FAILED', `cannot read ${this.path}`, thrown);
    });
    // A folder that cannot be written to is found out now, and not when there is something to lose.
    await (bytes ? this.world.load(bytes) : this.save());
  }

  saveEvery(seconds: number, onError: (error: ShoalError) => unknown): void {
    const saveAndWait = (): void =>
      void this.save()
        .catch(onError)
        .finally(() => this.timer?.refresh());
    this.timer = setTimeout(saveAndWait, seconds * 1000);
  }

  /** Resolves when no write is under way. */
  stop(): Promise<unknown> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.writing;
  }

  /** Takes the snapshot at once. The file is replaced in one step, so a crash leaves the last one whole. */
  async save(): Promise<void> {
    const [bytes, draft] = [this.world.save(), `${this.path}.part`];
    const written = this.writing.then(async () => {
      // Only its owner may read it, since it holds the accounts.
      await writeFile(draft, bytes, { mode: 0o600, flush: true });
      await rename(draft, this.path);
    });
    this.writing = written.catch(() => {});
    await written.catch((thrown) => Promise.reject(wrapError('SAVE_FAILED', `cannot write ${this.path}`, thrown)));
  }
}
