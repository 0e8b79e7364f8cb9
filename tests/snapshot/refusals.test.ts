import { Transform } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { checksum } from '../../src/core/files/checksum.ts';
import { openWorld, shoalError } from '../support/worlds.ts';
import arena from './fixtures/arena.ts';
import { columnOf, edited, playArena } from './support.ts';

/** A world with free rows, its snapshot, and a check that some bytes leave it as it is. */
async function savedArena() {
  const world = await openWorld(arena, { capacity: 64, params: { shots: 4 } });
  playArena(world, 1);
  for (const row of [2, 3]) world.destroy(world.entityAt(row));
  const bytes = world.save();
  const refuses = (bad, message: RegExp) => {
    expect(() => world.load(bad)).toThrow(shoalError('BAD_SNAPSHOT', message));
    expect(Buffer.compare(world.save(), bytes)).toBe(0);
  };
  return { world, bytes, refuses };
}

test('the checksum is xxHash32', () => {
  // From the reference tool: xxhsum -H0 on the bytes 0 to 63.
  expect(checksum(new Int32Array(Uint8Array.from({ length: 64 }, (_, i) => i).buffer))).toBe(0x31120435);
});

test('every truncation is refused', async () => {
  const { world, bytes, refuses } = await savedArena();
  for (let length = 1; length < bytes.length; length++) {
    expect(() => world.load(bytes.subarray(0, length))).toThrow(/BAD_SNAPSHOT.*cut short/);
  }
  refuses(new Uint8Array(0), /not a Shoal snapshot/);
  refuses(Uint8Array.of(...bytes, 0), /too long/);
});

test('a flipped bit in any byte is refused', async () => {
  const { world, bytes, refuses } = await savedArena();
  const flipped = (at: number) => bytes.map((byte, i) => (i === at ? byte ^ (1 << (at % 8)) : byte));
  for (let at = 0; at < bytes.length; at++) expect(() => world.load(flipped(at))).toThrow(/BAD_SNAPSHOT/);
  refuses(flipped(100), /checksum/);
});

test('foreign bytes, a later version and other values are told apart', async () => {
  const { world, bytes, refuses } = await savedArena();
  refuses(Buffer.from('<!doctype html><title>Not found</title>'), /not a Shoal snapshot.*<!doctyp/);
  refuses(Uint8Array.of(...bytes.subarray(0, 8), 99, ...bytes.subarray(9)), /version 99.*Update/);
  for (const value of [undefined, 'text', [1, 2], new Float32Array(8)]) {
    expect(() => world.load(value as never)).toThrow(shoalError('INVALID_ARGUMENT', /Uint8Array/));
  }
  expect(() => world.load(bytes, { drop: true } as never)).toThrow(shoalError('INVALID_ARGUMENT', /"drop"/));
});

describe('with a checksum that fits', () => {
  const entity = (row: number) => 2 ** 22 + row;
  const transformOf = (manifest) => manifest.components.find(({ name }) => name === Transform.name);

  test('an unchanged file opens', async () => {
    const { world, bytes } = await savedArena();
    world.load(edited(bytes, () => {}));
    expect(Buffer.compare(world.save(), bytes)).toBe(0);
  });

  test.each<[string, (manifest, sections) => unknown]>([
    ['an entity in the wrong row', (m, s) => (s[m.rows.handles][2] = entity(4))],
    ['a handle of generation 0', (m, s) => (s[m.rows.handles][3] &= 2 ** 22 - 1)],
    ['a free row that is alive', (m, s) => (s[m.rows.free][0] = entity(0))],
    ['a free row listed twice', (m, s) => (s[m.rows.free][0] = s[m.rows.free][1])],
    ['a free row past the end', (m, s) => (s[m.rows.free][0] = entity(60))],
    ['an empty row that is not listed', (m, s) => (s[m.rows.free] = s[m.rows.free].slice(1))],
    ['components in an empty row', (m, s) => (s[m.masks[0]][4] = 2)],
    ['an entity that is not alive', (m, s) => (s[m.masks[0]][2] &= ~1)],
    ['a component with no fields given', (m) => delete transformOf(m).fields],
    ['a column that is too long', (m, s) => (s[transformOf(m).fields[0].column] = Int32Array.of(-(2 ** 31), 0))],
    ['a packet that ends early', (m, s) => (s[transformOf(m).fields[0].column] = Int32Array.of(m.rows.count, 0))],
    ['a section used twice', (m) => (m.rows.waiting = m.rows.free)],
    ['a section larger than the file', (m) => (m.sections = [['Float64Array', 2 ** 40]])],
    ['a reader past the end of a log', (m) => (m.events[0].readers[0].seen = 99)],
    [
      'an input that is not finite',
      (m, s) => (s[m.inputs[0].waiting] = Int32Array.of(0, 0, 0x7f800000, 0, 0, 0, 0, 0, 0)),
    ],
    [
      'parameters nested without end',
      (m) => (m.world.params = JSON.parse(`${'["array",'.repeat(99)}0${']'.repeat(99)}`)),
    ],
  ])('%s is refused', async (_, change) => {
    const { bytes, refuses } = await savedArena();
    refuses(edited(bytes, change), /is damaged/);
  });

  /** Row 0 has the children 1 and 2, and row 1 has the child 3. A change gives a link's row, or null, for each. */
  async function relinked(changes: Record<string, (number | null)[]>, flip: [row: number, component: string][] = []) {
    const world = await openWorld(arena, { capacity: 64, params: { shots: 3 } });
    [0, 0, 1].forEach((parent, i) => world.addChild(world.entityAt(parent), world.entityAt(i + 1)));
    const bytes = edited(world.save(), (manifest, sections) => {
      for (const { name, column } of manifest.components.flatMap(({ fields = [] }) => fields)) {
        if (changes[name]) sections[column] = columnOf(changes[name].map((row) => (row === null ? 0 : entity(row))));
      }
      for (const [row, name] of flip) {
        sections[manifest.masks[0]][2 + row] ^= 2 << manifest.components.findIndex((each) => each.name === name);
      }
    });
    return { world, bytes };
  }

  test('links that were changed soundly open', async () => {
    const { world, bytes } = await relinked({
      firstChild: [2, 3, null, null],
      lastChild: [1, 3, null, null],
      nextSibling: [null, null, 1, null],
      previousSibling: [null, 2, null, null],
    });
    world.load(bytes);
    expect(world.childrenOf(world.entityAt(0))).toEqual([entity(2), entity(1)]);
  });

  test.each<[string, ...Parameters<typeof relinked>]>([
    ['siblings in a ring', { nextSibling: [null, 2, 1, null] }, []],
    ['a child that is not listed', { nextSibling: [null, null, null, null], lastChild: [1, 3, null, null] }, []],
    ['a child under two parents', { firstChild: [1, 1, null, null] }, []],
    ['a wrong last child', { lastChild: [1, 3, null, null] }, []],
    ['a link past the last row', { firstChild: [1, 50, null, null] }, []],
    ['a child with no matrix', {}, [[3, 'WorldTransform']]],
    [
      'a loop of ancestors',
      { parent: [3, 0, 0, 1], firstChild: [1, 3, null, 0], lastChild: [2, 3, null, 0] },
      [
        [0, 'Child'],
        [3, 'Parent'],
      ],
    ],
  ])('%s is refused', async (_, changes, flip) => {
    const { world, bytes } = await relinked(changes, flip);
    expect(() => world.load(bytes)).toThrow(shoalError('BAD_SNAPSHOT', /hierarchy/));
  });
});
