// Where few rows read their contacts, the pass lists only those. No system may be able to tell.
import { circle, collision, defineComponent, defineSystem, Transform, Velocity, type Row } from 'shoal-engine';
import { expect, test } from 'vitest';
import { collisionPlugin } from '../../src/features/physics/collision/index.ts';
import { exportState } from '../../src/features/physics/collision/state.ts';
import { worldOf } from '../support/worlds.ts';

const Reader = defineComponent('Reader', {});
const COUNT = 3000;
const TICKS = 6;

/** Runs a dense crowd, and returns what a system saw of the rows that `asked` names for each of its own. */
async function readings(listsAll: boolean, asked: (row: Row, tick: number) => number, between = () => {}) {
  const seen: string[] = [];
  const read = defineSystem({
    name: 'read',
    after: [collision],
    with: [Reader],
    contacts: true,
    run(rows, _, tick) {
      for (const own of rows) {
        const row = asked(own, world.tick) as Row;
        for (let i = 0; i < tick.contactCount(row); i++) {
          const [other, time, began] = [tick.contactRow(row, i), tick.contactTime(row, i), tick.contactBegan(row, i)];
          seen.push([row, other, time, began, tick.contactNormalX(row, i), tick.contactDepth(row, i)].join());
        }
      }
    },
  });
  const readAll = defineSystem({ name: 'readAll', contacts: true, run() {} });
  const world = await worldOf(
    { systems: listsAll ? [read, readAll] : [read], components: [Reader] },
    { capacity: COUNT, maxContacts: 50_000 },
  );
  for (let i = 0; i < COUNT; i++) {
    const fast = i % 7 === 0;
    const speed = (): number => (world.random() - 0.5) * (fast ? 3000 : 200);
    const at = Transform({ x: 400 * world.random(), y: 400 * world.random() });
    world.spawn(at, Velocity({ x: speed(), y: speed() }), circle({ radius: 4, fast }), ...(i % 30 ? [] : [Reader()]));
  }
  for (let tick = 0; tick < TICKS; tick++) {
    world.step();
    between(world);
  }
  expect(world.contacts.count).toBeGreaterThan(COUNT);
  expect(seen.length).toBeGreaterThan(1000);
  return seen;
}

const own = (row: Row): number => row;

test.each([
  ['its own rows', own, undefined],
  ['other rows, after a while', (row, tick) => (tick < 3 ? row : row + 1), undefined],
  ['rows that have only just joined it', own, (world) => world.add(world.entityAt(world.tick), Reader())],
  ['its own rows, with all contacts read between ticks', own, (world) => world.contacts.rowA],
  ['its own rows, across a save', own, (world) => world.tick === 3 && world.load(world.save())],
])('a system of few rows sees the same as when all are listed: %s', async (_, asked, between) => {
  expect(await readings(false, asked, between)).toEqual(await readings(true, asked, between));
});

test('a snapshot has all contacts of the pass before, whichever rows were listed', async () => {
  const savedBy = async (listsAll: boolean) => {
    let state;
    await readings(listsAll, own, (world) => (state = exportState(world.simulation.get(collisionPlugin))));
    return [state['before.rowA'].join(), state['before.rowB'].join()];
  };
  expect(await savedBy(false)).toEqual(await savedBy(true));
});
