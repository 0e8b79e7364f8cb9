import { expect, test } from 'vitest';
import { readAseprite } from '../../src/features/terrain/tilemap/drawing/aseprite.ts';
import { aseprite } from './aseprite-file.ts';

const cel = (pixels, more = {}) => ({ x: -1, y: 3, width: 2, height: 1, pixels, ...more });
const read = (file) => readAseprite(aseprite({ width: 4, height: 5, ...file }));

test.each([
  [32, [9, 9, 9, 255, 0, 0, 0, 0]],
  [16, [9, 255, 0, 0]],
  [8, [1, 0]],
])('reads %i bits a pixel', (depth, pixels) => {
  const palette = [
    [7, 7, 7, 255],
    [9, 9, 9, 255],
  ];
  expect(read({ depth, palette, layers: [{ cel: cel(pixels), blend: 1, opacity: 51 }] })).toEqual({
    ...{ width: 4, height: 5 },
    cels: [{ ...cel(Uint8ClampedArray.of(9, 9, 9, 255, 0, 0, 0, 0)), opacity: 0.2, blend: 'multiply' }],
  });
});

test('leaves out hidden layers, and the layers of a hidden group', () => {
  const at = (x) => cel([0, 0], { x });
  const layers = [
    { cel: at(1), visible: false },
    { visible: false },
    { cel: at(2), level: 1 },
    {},
    { cel: at(3), level: 1 },
  ];
  expect(read({ depth: 8, layers }).cels.map(({ x }) => x)).toEqual([3]);
});

test.each([
  [/tilemap layer/, cel([0, 0], { type: 3 })],
  [/too large/, cel([0, 0], { width: 60_000, height: 60_000 })],
  [/cut short/, cel([0])],
])('refuses with %s', (message, bad) => {
  expect(() => read({ depth: 8, layers: [{ cel: bad }] })).toThrow(message);
});
