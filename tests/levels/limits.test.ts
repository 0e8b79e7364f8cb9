// Small files that ask for much memory or time, and files that are not levels.
import { loadLdtk, loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { save, tmx } from './support.ts';

const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
/** A block that repeats a zero. */
const zeros = (count, isLast) => [((count << 3) | 2 | Number(isLast)) & 255, (count >> 5) & 255, count >> 13, 0];
const zstdMap = (bytes, side) =>
  tmx(`<layer><data encoding="base64" compression="zstd">${Buffer.from(bytes).toString('base64')}</data></layer>`, {
    width: side,
    height: side,
  });

test('a second zstd frame is refused before it gets its window of 1 GiB', async () => {
  const bytes = [...MAGIC, 0, 0, ...zeros(32, true), ...MAGIC, 0, 20 << 3, ...zeros(32, true)];
  await expect(loadTiled(save({ 'a.tmx': zstdMap(bytes, 4) }), { maxBytes: 4096 })).rejects.toThrow(
    shoalError('BAD_LEVEL', /one frame/),
  );
});

test('zstd in whole blocks loads, and in thousands of tiny ones is refused', async () => {
  const frame = (count, size) => [
    ...MAGIC,
    0,
    20 << 3,
    ...Array.from({ length: count }, (_, i) => zeros(size, i === count - 1)).flat(),
  ];
  const { layers } = await loadTiled(save({ 'a.tmx': zstdMap(frame(32, 2 ** 17), 1024) }));
  expect(layers[0].cells).toHaveLength(2 ** 20);
  await expect(loadTiled(save({ 'a.tmx': zstdMap(frame(5000, 1), 1024) }))).rejects.toThrow(
    shoalError('BAD_LEVEL', /too many blocks/),
  );
});

const instances = (attribute) => `<objectgroup>${`<object ${attribute}/>`.repeat(3000)}</objectgroup>`;
const longText = `<properties><property name="a" value="${'x'.repeat(100_000)}"/></properties>`;

test.each(
  Object.entries({
    "a template's points": {
      'a.tmx': tmx(instances('template="t.tx"')),
      't.tx': `<template><object><polygon points="${'1,2 '.repeat(10_000)}"/></object></template>`,
    },
    "a template's properties": {
      'a.tmx': tmx(instances('template="t.tx"')),
      't.tx': `<template><object>${longText}</object></template>`,
    },
    "a tile's properties": {
      'a.tmx': tmx(
        `<tileset firstgid="1" tilewidth="8" tileheight="8"><tile id="0">${longText}</tile></tileset>${instances('gid="1"')}`,
      ),
    },
    'cells in plain XML': {
      'a.tmx': tmx(`<layer><data>${'<tile/>'.repeat(2 ** 16)}</data></layer>`, { width: 256, height: 256 }),
    },
    'empty objects in JSON': { 'a.tmj': `{"editorsettings":[${'{},'.repeat(200_000)}{}]}` },
  }),
)('maxBytes counts what is built from %s', async (_, files) => {
  await expect(loadTiled(save(files), { maxBytes: 2 ** 22 })).rejects.toThrow(shoalError('LEVEL_LIMIT', /maxBytes/));
});

test.each([
  'hunter2 is the password',
  '"hunter2"',
  '["hunter2"]',
  '{"type": "hunter2"}',
  '{"type": {"a": "hunter2"}, "object": "hunter2"}',
  '{"hunter2": hunter2}',
  '<hunter2/>',
  '<hunter2>',
  '<a>&hunter2;</a>',
])('an error quotes nothing of a file that holds %s', async (notes) => {
  const level = { identifier: 'A', externalRelPath: '../notes.txt' };
  for (const [load, content] of [
    [loadTiled, tmx('<tileset firstgid="1" source="../notes.txt"/>')],
    [loadTiled, tmx('<objectgroup><object template="../notes.txt"/></objectgroup>')],
    [loadTiled, { maps: [{ fileName: '../notes.txt' }] }],
    [loadLdtk, { defs: {}, levels: [level] }],
  ]) {
    const error = await load(save({ 'maps/a': content, 'notes.txt': notes })).catch((thrown) => thrown);
    expect(error).toEqual(shoalError('BAD_LEVEL', /notes\.txt/));
    expect(`${error.stack} ${error.cause}`).not.toContain('hunter');
  }
});
