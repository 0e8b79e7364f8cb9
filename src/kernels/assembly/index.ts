// The built-ins' inner loops, in AssemblyScript. Every thread has its own instance on the one shared memory.
//
// A kernel allocates nothing and has no static data. It finds memory through `declare const`: the thread that
// instantiates it supplies the address of the region, or the value of the constant, that the layout has under that
// name. Declarations in columns.ts and bits.ts name components. A kernel that the pool runs takes the number of its
// work item first, then up to three integers. The build turns the comment "@inline" into the decorator.
export * from './collision';
export * from './entities/copy';
export * from './entities/hash';
export * from './entities/runs';
export { listChunks, matchRows, rebuildSummaries } from './entities/select';
export { isOutOfBounds, moveChunk } from './space/move';
export * from './hierarchy/compose';
export { steerChunk } from './space/patterns';
export { cos, sin } from './trigonometry';
export { animateChunk } from './view/animate';
export { countDigits, fillRun, gatherRecords, joinPieces } from './view/order';
export { nextVaryingBit, placeDigits, scatterDigits } from './view/order';
export { packChunk, spreadJumps } from './view/pack';
export { normalsChunk, outlineChunk } from './view/overlay';
