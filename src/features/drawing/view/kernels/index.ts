export { animateChunk } from './animate';
export { countDigits, fillRun, gatherRecords, joinPieces, nextVaryingBit, placeDigits, scatterDigits } from './order';
export { firstUntextured } from './order';
export { normalsChunk, outlineChunk } from './overlay';
export { packChunk, spreadJumps } from './pack';
