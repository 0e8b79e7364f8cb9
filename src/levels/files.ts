// Reads the files of one level. They share a budget of bytes with all that is built from them, which is charged before
// the memory is taken.
import { openFile, urlOf } from '#platform';
import { checkInteger, refuse } from '../core/checks.ts';
import { formatCount, ShoalError, wrapError } from '../core/errors.ts';

/** Options of `loadTiled` and `loadLdtk`. */
export interface LoadLevelOptions {
  /** The most memory that a level's files, and all that is built from them, may take together. Default 256 MiB. */
  maxBytes?: number;
}

interface Budget {
  readonly limit: number;
  spent: number;
  /** What is left of `FREE_RECORD_BYTES`. */
  free: number;
}

/** The sizes of records are estimates, so the few that any small level has are not counted. */
const FREE_RECORD_BYTES = 2 ** 18;

export class LevelFile {
  /** As a person would write it, for messages. */
  readonly name: string;

  private constructor(
    readonly url: URL,
    private readonly budget: Budget,
    private readonly namedBy?: LevelFile,
  ) {
    const address = url.href.replace(/^file:\/\//, '').slice(0, 1000);
    this.name = address.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`=${escaped}`).get('')!);
  }

  static at(source: string | URL, { maxBytes = 256 * 2 ** 20 }: LoadLevelOptions): LevelFile {
    const budget = { limit: checkInteger('"maxBytes"', maxBytes, 1, 2 ** 31), spent: 0, free: FREE_RECORD_BYTES };
    try {
      if (source instanceof URL || (typeof source === 'string' && source))
        return new LevelFile(urlOf(`${source}`), budget);
    } catch {
      // It is refused below.
    }
    return refuse("a level's source", 'a URL, or in Node a path', source);
  }

  /** Editors write paths, not URLs: a # or a % is part of a name, and a path never leads to another host. */
  resolve(path: string): URL {
    try {
      return new URL(
        path
          .split(/[\\/]+/)
          .map(encodeURIComponent)
          .join('/'),
        this.url,
      );
    } catch {
      return this.damaged(`it names "${path}", which cannot be found from there`);
    }
  }

  sibling(path: string): LevelFile {
    return new LevelFile(this.resolve(path), this.budget, this);
  }

  damaged(cause: string): never {
    throw new ShoalError('BAD_LEVEL', `cannot use ${this.name}: ${cause}.`);
  }

  spend(bytes: number, advice = ''): void {
    if ((this.budget.spent += bytes) <= this.budget.limit) return;
    throw new ShoalError(
      'LEVEL_LIMIT',
      `${this.name} takes the level past ${formatCount(this.budget.limit)} bytes of memory. ` +
        `Split the level, or raise "maxBytes".${advice}`,
    );
  }

  /** For objects, lists and the like, by an estimate of what they take. */
  spendOnRecords(bytes: number, advice?: string): void {
    const free = Math.min(bytes, this.budget.free);
    this.budget.free -= free;
    this.spend(bytes - free, advice);
  }

  /** Before parsing: `costs` has the bytes that a parser builds for each occurrence of a character. */
  spendOnParsing(text: string, costs: Readonly<Record<string, number>>, advice?: string): void {
    for (const [character, cost] of Object.entries(costs)) {
      let count = 0;
      for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
      this.spendOnRecords(count * cost, advice);
    }
  }

  allocateCells(width: number, height: number): Uint32Array<ArrayBuffer> {
    this.spend(width * height * Uint32Array.BYTES_PER_ELEMENT);
    return new Uint32Array(width * height);
  }

  async text(): Promise<string> {
    const bytes = await this.bytes().catch((thrown: unknown) => {
      if (thrown instanceof ShoalError) throw thrown;
      const origin = this.namedBy ? `, which ${this.namedBy.name} names` : '';
      throw wrapError('MISSING_FILE', `cannot read ${this.name}${origin}`, thrown);
    });
    if (bytes.byteLength === 0) this.damaged('it is empty');
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      return this.damaged('it is not text in UTF-8. Save it again from the editor');
    }
  }

  private async bytes(): Promise<ArrayBuffer> {
    const response = await openFile(this.url);
    const reader = response.body?.getReader();
    try {
      if (!response.ok) throw new Error(`the server answered ${response.status}.`);
      // Development servers answer every unknown path with the index page.
      if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('the server sent a web page.');
      // The stated length is that of the transfer, which may be compressed, so what arrives is counted too.
      let prepaid = Number(response.headers.get('content-length')) || 0;
      this.spend(prepaid);
      const chunks: Uint8Array<ArrayBuffer>[] = [];
      for (let chunk; (chunk = (await reader?.read())?.value);) {
        this.spend(Math.max(chunk.length - prepaid, 0));
        prepaid = Math.max(prepaid - chunk.length, 0);
        chunks.push(chunk);
      }
      return await new Blob(chunks).arrayBuffer();
    } finally {
      reader?.cancel().catch(() => {});
    }
  }
}
