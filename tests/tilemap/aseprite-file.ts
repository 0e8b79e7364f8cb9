// Writes small .aseprite files of one frame.
import { deflateSync } from 'node:zlib';

const word = (value) => [value & 255, (value >> 8) & 255];
const long = (value) => [...word(value), ...word(value >> 16)];
const zeros = (count) => Array(count).fill(0);
const chunk = (type, body) => [...long(body.length + 6), ...word(type), ...body];

/** A layer with no `cel` is a group. `palette` has four bytes for each colour, of which the first is transparent. */
export function aseprite({ width, height, depth = 32, palette = [], layers }): Buffer {
  const colours = [...long(palette.length), ...long(0), ...long(palette.length - 1), ...zeros(8)];
  const chunks = palette.length > 0 ? chunk(0x2019, [...colours, ...palette.flatMap((rgba) => [0, 0, ...rgba])]) : [];
  for (const { cel, visible = true, level = 0, blend = 0, opacity = 255 } of layers)
    chunks.push(
      ...chunk(0x2004, [...[Number(visible), cel ? 0 : 1, level, 0, 0, blend].flatMap(word), opacity, ...zeros(5)]),
    );
  layers.forEach(({ cel }, index) => {
    if (!cel) return;
    const head = [...[index, cel.x, cel.y].flatMap(word), 255, ...word(cel.type ?? 2), ...zeros(7)];
    chunks.push(
      ...chunk(0x2005, [...head, ...word(cel.width), ...word(cel.height), ...deflateSync(Buffer.from(cel.pixels))]),
    );
  });
  const header = [
    ...long(144 + chunks.length),
    ...[0xa5e0, 1, width, height, depth].flatMap(word),
    ...long(1),
    ...zeros(110),
  ];
  return Buffer.from([...header, ...long(16 + chunks.length), ...word(0xf1fa), ...zeros(10), ...chunks]);
}
