// Compiles and runs kernels/bare-crowd.ts, which shows how fast one core can move and part a crowd.
import { readFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import type { Contender } from '../harness/recorder.ts';
import type { Walkers } from './walkers.ts';

const PASSES = 4;
const MAX_PAIRS_EACH = 8;
const COLUMNS = ['x', 'y', 'vx', 'vy', 'radius'] as const;

interface Kernel {
  sort(): void;
  findPairs(): number;
  relax(pairs: number): void;
  settle(): void;
}

async function compile(): Promise<WebAssembly.Module> {
  const source = readFileSync(new URL('./kernels/bare-crowd.ts', import.meta.url), 'utf8');
  const options = { optimizeLevel: 3, noAssert: true, runtime: 'stub', enable: ['simd'], importMemory: true };
  const { error, binary } = await asc.compileString(source.replaceAll('// @inline', '@inline'), options);
  if (error) throw error;
  return WebAssembly.compile(binary as Uint8Array<ArrayBuffer>);
}

/** Every call takes the crowd one tick on from the same moment, and returns how many pairs touch. */
export async function bareCrowd(walkers: Walkers): Promise<Contender> {
  const { count, dt, tile } = walkers;
  const greatest = (values: Float32Array): number => values.reduce((most, value) => Math.max(most, value));
  const side = Math.max(greatest(walkers.x), greatest(walkers.y), ...walkers.walls.map(({ x, y }) => Math.max(x, y)));
  const cellWidth = 2 * greatest(walkers.radius);
  const [cellsAcross, tilesAcross] = [Math.ceil(side / cellWidth) + 4, Math.ceil(side / tile) + 4];

  const crowd: Record<string, number> = { count, dt, cellWidth, cellsAcross, tilesAcross, tileWidth: tile };
  let end = 64;
  const reserve = (words: number, ...names: string[]): void => {
    for (const name of names) [crowd[name], end] = [end, end + 64 * (Math.ceil(words / 16) + 1)];
  };
  reserve(count, ...COLUMNS, 'cellOf', 'sortedX', 'sortedY', 'sortedRadius', 'sortedCell', 'source');
  reserve(4 * count, 'bodies');
  reserve(MAX_PAIRS_EACH * count, 'seekers', 'targets');
  reserve(cellsAcross ** 2, 'cellEnds');
  reserve(64, 'laneOffsets');
  reserve(tilesAcross ** 2 / 4, 'walls');

  const memory = new WebAssembly.Memory({ initial: Math.ceil(end / 65_536) });
  for (let lanes = 0; lanes < 16; lanes++) {
    const offsets = [0, 4, 8, 12].filter((_, lane) => lanes & (1 << lane));
    new Int32Array(memory.buffer, crowd.laneOffsets + 16 * lanes).set(offsets);
  }
  const walls = new Uint8Array(memory.buffer, crowd.walls);
  for (const { x, y } of walkers.walls) walls[Math.floor(y / tile + 1) * tilesAcross + Math.floor(x / tile + 1)] = 1;

  const input = Object.fromEntries(Object.entries(crowd).map(([name, value]) => [`crowd.${name}`, value]));
  const instance = await WebAssembly.instantiate(await compile(), { env: { memory }, input });
  const kernel = instance.exports as unknown as Kernel;
  return {
    name: 'A bare kernel, 1 thread',
    peer: true,
    beforeEach: () => COLUMNS.forEach((name) => new Float32Array(memory.buffer, crowd[name]).set(walkers[name])),
    run() {
      kernel.sort();
      const pairs = kernel.findPairs();
      for (let pass = 0; pass < PASSES; pass++) kernel.relax(pairs);
      kernel.settle();
      return pairs;
    },
  };
}
