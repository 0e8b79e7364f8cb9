// Kernels are inner loops in AssemblyScript. The build makes one WebAssembly module of each kernels/index.ts, and every
// thread has its own instances on the one shared memory.
//
// A kernel allocates nothing and has no static data. It imports addresses from generated/layout, which declares every
// feature's components and memory. One that the pool runs takes the number of its work item first, then up to three
// integers. The build turns the comment "@inline" into the decorator.
export * from './copy';
export * from './fields';
export * from './hash';
export { prefetchHandles, prefetchTargets } from './prefetch';
export * from './runs';
export { listChunks, matchRows, rebuildSummaries } from './select';
