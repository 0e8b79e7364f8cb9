import { ShoalError } from '../errors.ts';

/** The WebAssembly that the build makes of one kernels/ folder. `Exports` is the type of its functions. */
export interface KernelModule<Exports = unknown> {
  readonly name: string;
  readonly base64: string;
  readonly exports?: Exports;
}

const compiled = new Map<KernelModule, Promise<WebAssembly.Module>>();

export function compileKernels(kernels: KernelModule): Promise<WebAssembly.Module> {
  if (!compiled.has(kernels)) compiled.set(kernels, compile(kernels));
  return compiled.get(kernels)!;
}

async function compile({ base64 }: KernelModule): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  } catch (cause) {
    const detail = 'Shoal needs WebAssembly with SIMD and threads, and this browser or runtime refused it.';
    throw new ShoalError('NO_SIMD', detail, { cause });
  }
}
