import {
  arrayField,
  circle,
  Collider,
  defineComponent,
  defineEvent,
  defineGame,
  defineResource,
  Goal,
} from 'shoal-engine';
import { intField, Navigate, navigation, PlayerInput, textField, tilemap, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { scenes } from '../../examples/scenes/index.ts';
import { Digest } from '../../src/net/lockstep/digest.ts';
import { openWorld } from '../support/worlds.ts';
import { seeded } from './network.ts';

const Mark = defineComponent('Mark', { value: 0, count: intField() });
const Note = defineEvent('Note', { text: textField() });
const Grid = defineResource('Grid', {
  level: 0,
  singles: arrayField(Float32Array, 21),
  doubles: arrayField(Float64Array, 11),
  bytes: arrayField(Uint8Array, 67),
});
/** These push `Mark` into the second word of a mask, and the columns past what one phase takes. */
const fillers = Array.from({ length: 40 }, (_, i) => defineComponent(`Filler${i}`, { a: 0, b: 0, c: 0, d: 0 }));
const map = tilemap({ maxWidth: 16, maxHeight: 16 });
const game = defineGame({
  plugins: [map, navigation(map, { fields: 1 })],
  components: [...fillers, Mark],
  resources: [Grid],
  events: [Note],
  replicate: { lockstep: true },
  setup(world) {
    map.create(world, { width: 16, height: 16, tileSize: 32 });
    world.spawn(Transform({ x: 400, y: 400 }), Goal(), PlayerInput());
    for (let i = 0; i < 200; i++)
      world.spawn(Transform({ x: 2 * i, y: 50 }), Velocity(), circle({ radius: 2 }), Mark({ value: i }), Navigate());
  },
});

/** Two equal worlds, and the names of the columns in which their digests differ. */
async function openTwins() {
  const worlds = [await openWorld(game), await openWorld(game, { threads: 2 })];
  const digests = worlds.map(({ simulation }) => new Digest(simulation));
  for (const world of worlds) world.step(2);
  const differences = () => {
    const [ours, theirs] = digests.map((digest) => digest.take());
    return digests[0].names.filter((_, i) => ours[i] !== theirs[i]);
  };
  return { worlds, differences };
}

const wordsOf = ({ buffer, byteOffset, byteLength }) => new Uint32Array(buffer, byteOffset, byteLength / 4);

test('it sees, and names, each kind of state that hash() leaves out', async () => {
  const { worlds, differences } = await openTwins();
  const [world, twin] = worlds;
  const changes = [
    [['(random state)'], () => world.random()],
    [['(pause)'], () => (world.paused = true)],
    [['(tick)'], () => world.simulation.tickNumber++],
    [['(events)'], () => world.emit(Note({ text: 'a' }))],
    [['(input)'], () => world.inputToSlot(0, { sequenceId: 1 })],
    [['(free rows)'], () => world.destroy(world.spawn())],
  ];
  for (const [names, change] of changes) {
    world.load(twin.save());
    expect(differences()).toEqual([]);
    change();
    expect([differences(), world.hash()]).toEqual([names, twin.hash()]);
  }
  world.load(twin.save());
  map.setWall(world, 3, 3, true);
  expect(differences()).toContain('(tilemap)');
  twin.load(world.save());
  for (const each of worlds) each.step(5);
  expect(differences()).toEqual([]);
});

test('any one or two bits of a column or a resource show in that column alone', async () => {
  const { worlds, differences } = await openTwins();
  const random = seeded(1);
  const below = (count) => Math.floor(random() * count);
  const { singles, doubles, bytes } = worlds[0].resource(Grid);
  const arrays = Object.entries({
    'Mark.count': wordsOf(worlds[0].columns(Mark).count).subarray(2, 202),
    'Transform.z': wordsOf(worlds[0].columns(Transform).z).subarray(2, 202),
    'Grid.singles': wordsOf(singles),
    'Grid.doubles': wordsOf(doubles),
    'Grid.bytes': bytes,
  });
  for (let i = 0; i < 200; i++) {
    const [name, array] = arrays[i % arrays.length];
    const bit = 1 << (i % 3 === 0 ? 8 * array.BYTES_PER_ELEMENT - 1 : below(8 * array.BYTES_PER_ELEMENT));
    const places = new Set([below(array.length), below(array.length)].slice(i % 2));
    for (const at of places) array[at] ^= bit;
    expect(differences()).toEqual([name]);
    for (const at of places) array[at] ^= bit;
  }
});

test('all NaNs are alike, but not as integers, and what a row has lost does not count', async () => {
  const { worlds, differences } = await openTwins();
  worlds.forEach((world, i) => {
    const nan = [0x7ff80000, 0xfff80001][i];
    const { singles, doubles } = world.resource(Grid);
    wordsOf(world.columns(Mark).value)[9] = nan;
    for (const array of [singles, doubles]) wordsOf(array).fill(nan);
    world.remove(world.entityAt(20), Mark);
    world.columns(Mark).count[20] = i;
  });
  expect(differences()).toEqual([]);
  worlds.forEach((world, i) => (world.columns(Mark).count[9] = [0x7ff80000, 0x7ff80001][i]));
  expect(differences()).toEqual(['Mark.count']);
});

test('it sees where the latest collision pass found a collider, when no column shows that any more', async () => {
  const { worlds, differences } = await openTwins();
  const [world, twin] = worlds;
  for (const { row, nudge } of [
    { row: 10, nudge: 0.001 },
    { row: 201, nudge: 100 },
  ]) {
    world.load(twin.save());
    world.columns(Collider).offsetY[row] = nudge;
    for (const each of worlds) each.step();
    world.columns(Collider).offsetY[row] = 0;
    expect(differences()).toEqual(['(collision)']);
  }
});

test.each([
  { name: 'horde', threads: 1 },
  { name: 'bullets', threads: 1 },
  { name: 'volume', threads: 3 },
  { name: 'tiles', threads: 3 },
])(
  'the digest of $name is the same on $threads threads, with its contacts read, and after a load',
  async ({ name, threads }) => {
    const { game, limits } = scenes[name].build(20_000);
    const shared = defineGame({ ...game, replicate: { lockstep: true } });
    const digestOf = ({ simulation }) => new Digest(simulation).take();
    const [world, twin] = [await openWorld(shared, limits), await openWorld(shared, { ...limits, threads })];
    for (const each of [world, twin]) each.step(20);
    const digest = digestOf(world);
    expect(digestOf(twin)).toEqual(digest);
    expect(world.contacts.rowA.length).toBeGreaterThan(0);
    twin.load(world.save());
    expect([digestOf(world), digestOf(twin)]).toEqual([digest, digest]);
  },
);
