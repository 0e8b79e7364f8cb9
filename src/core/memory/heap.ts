// One thread's access to a world's buffer: typed views of its regions, and the thread's own instances of the kernels.
import { coreKernels, type CoreKernels } from '../../generated/core.ts';
import { ShoalError } from '../errors.ts';
import type { KernelModule } from './kernel-module.ts';
import type { Layout } from './layout.ts';
import type { ArrayType, Memory, Views } from './regions.ts';

/** All that a thread needs to join a world. It can be posted to a worker. */
export interface Attachment {
  memory: WebAssembly.Memory;
  modules: Record<string, WebAssembly.Module>;
  layout: Layout;
}

export class Heap {
  readonly buffer: ArrayBuffer;
  /** Each module's functions, by its name. `attach` fills it, before anyone else sees the heap. */
  readonly instances: Record<string, WebAssembly.Exports> = {};
  /** The core's own. */
  kernels!: CoreKernels;
  private readonly layout: Layout;
  private readonly views = new Map<Memory, object>();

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
    for (const [name, module] of Object.entries(attachment.modules)) {
      const imports = { env: { memory: attachment.memory }, ...heap.globalsOf(module) };
      heap.instances[name] = (await WebAssembly.instantiate(module, imports)).exports;
    }
    heap.kernels = heap.kernelsOf(coreKernels);
    return heap;
  }

  get<M extends Memory>(memory: M): Views<M> {
    if (!this.views.has(memory)) {
      const entries = Object.entries(memory.regions).map(([key, { Type }]) => {
        const name = `${memory.name}.${key}`;
        return [key, Type ? this.view(Type, name) : this.address(name)];
      });
      this.views.set(memory, Object.fromEntries(entries));
    }
    return this.views.get(memory) as Views<M>;
  }

  kernelsOf<Exports>({ name }: KernelModule<Exports>): Exports {
    return this.instances[name] as Exports;
  }

  /** A region that the plan reserved by name. */
  view<T>(Type: ArrayType<T>, name: string): T {
    return new Type(this.buffer, this.address(name), this.layout.places[name].bytes / Type.BYTES_PER_ELEMENT);
  }

  /** Where such a region starts, in bytes. */
  address(name: string): number {
    const place = this.layout.places[name];
    if (!place) throw new Error(`The layout has no "${name}". List its memory or component in a feature.`);
    return place.value + place.threadStride * this.thread;
  }

  /** A kernel imports each region and constant that it uses, by name. */
  private globalsOf(module: WebAssembly.Module): WebAssembly.Imports {
    const imports: WebAssembly.Imports = {};
    for (const { module: file, name, kind } of WebAssembly.Module.imports(module)) {
      if (kind === 'global') (imports[file] ??= {})[name] = this.address(name);
    }
    return imports;
  }
}
