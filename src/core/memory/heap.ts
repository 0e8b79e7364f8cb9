// One thread's access to a world's buffer: typed views by region name, and its own instance of the kernels.
import { ShoalError } from '../errors.ts';
import { KERNELS_BASE64, type Kernels } from '../../kernels/compiled.ts';
import type { Layout } from './layout.ts';

/** All that a thread needs to join a world. It can be posted to a worker. */
export interface Attachment {
  memory: WebAssembly.Memory;
  module: WebAssembly.Module;
  layout: Layout;
}

export interface ArrayType<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

let compiled: Promise<WebAssembly.Module> | undefined;

export function compileKernels(): Promise<WebAssembly.Module> {
  compiled ??= (async () => {
    try {
      return await WebAssembly.compile(Uint8Array.from(atob(KERNELS_BASE64), (letter) => letter.charCodeAt(0)));
    } catch (cause) {
      const detail = 'Shoal needs WebAssembly with SIMD and threads, and this browser or runtime refused it.';
      throw new ShoalError('NO_SIMD', detail, { cause });
    }
  })();
  return compiled;
}

export class Heap {
  readonly buffer: ArrayBuffer;
  readonly layout: Layout;
  /** Set by `attach`, before anyone else sees the heap. */
  kernels!: Kernels;

  /** Thread 0 is the world's own; helpers count from 1. */
  private constructor(
    attachment: Attachment,
    readonly thread: number,
  ) {
    this.buffer = attachment.memory.buffer;
    this.layout = attachment.layout;
  }

  static async attach(attachment: Attachment, thread: number): Promise<Heap> {
    const heap = new Heap(attachment, thread);
    if (heap.buffer.byteLength < heap.layout.bytes) {
      throw new ShoalError('MEMORY', `a buffer of ${heap.buffer.byteLength} bytes cannot hold ${heap.layout.bytes}.`);
    }
    const instance = await WebAssembly.instantiate(attachment.module, heap.importsFor(attachment));
    heap.kernels = instance.exports as unknown as Kernels;
    return heap;
  }

  /** A kernel's `declare const` is the region or constant of that name; see src/kernels/assembly/index.ts. */
  private importsFor({ module, memory }: Attachment): WebAssembly.Imports {
    const imports: WebAssembly.Imports = { env: { memory } };
    for (const { module: file, name, kind } of WebAssembly.Module.imports(module)) {
      if (kind !== 'global') continue;
      const key = file === 'columns' || file === 'bits' ? `${file}.${name}` : name;
      (imports[file] ??= {})[name] =
        key === 'pool.thread' ? this.thread : (this.layout.constants[key] ?? this.address(key));
    }
    return imports;
  }

  /** Where a region starts, in bytes. */
  address(name: string): number {
    const region = this.layout.regions[name];
    if (!region) throw new Error(`The layout has no region "${name}".`);
    return region.offset + region.threadStride * this.thread;
  }

  view<T>(Type: ArrayType<T>, name: string): T {
    return new Type(this.buffer, this.address(name), this.layout.regions[name].bytes / Type.BYTES_PER_ELEMENT);
  }
}
