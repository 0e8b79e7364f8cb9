// The built-ins' inner loops, in AssemblyScript. Every thread has its own instance on the one shared memory.
//
// A kernel allocates nothing and has no static data. It finds memory through `declare const`: the thread that
// instantiates it supplies the address of the region, or the value of the constant, that the layout has under that
// name. Declarations in columns.ts and bits.ts name components. A kernel that the pool runs takes the number of its
// work item first, then up to three integers. The build turns the comment "@inline" into the decorator.
export * from '../../features/collision/kernels/index';
export * from '../../core/kernels/copy';
export * from '../../core/kernels/hash';
export * from '../../core/kernels/runs';
export { listChunks, matchRows, rebuildSummaries } from '../../core/kernels/select';
export { isOutOfBounds, moveChunk } from '../../features/movement/kernels/move';
export * from '../../features/hierarchy/kernels/compose';
export { steerChunk } from '../../features/movement/kernels/patterns';
export { cos, sin } from '../../core/kernels/trigonometry';
export { animateChunk } from '../../features/view/kernels/animate';
export { countDigits, fillRun, gatherRecords, joinPieces } from '../../features/view/kernels/order';
export { nextVaryingBit, placeDigits, scatterDigits } from '../../features/view/kernels/order';
export { packChunk, spreadJumps } from '../../features/view/kernels/pack';
export { normalsChunk, outlineChunk } from '../../features/view/kernels/overlay';
