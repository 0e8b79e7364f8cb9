import { array, defineMemory, eachRow } from '../../../core/memory/regions.ts';

/** Where each row was as the running turn began. */
export const turnStartMemory = defineMemory('turnStart', {
  x: array(Float32Array, eachRow),
  y: array(Float32Array, eachRow),
  z: array(Float32Array, eachRow),
});
