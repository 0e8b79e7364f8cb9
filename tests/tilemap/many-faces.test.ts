import { circle, collision, defineSystem, defineComponent, tilemap, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

test('a map with far more contacts than the world has rows lists them as in a larger world', async () => {
  const runs = [];
  for (const capacity of [128, 20_000]) {
    const map = tilemap({ maxWidth: 64, maxHeight: 64 });
    const byRow = [];
    const Listed = defineComponent('Listed');
    const list = defineSystem({
      name: 'list',
      after: [collision],
      contacts: true,
      with: [Listed],
      run(rows, _, tick) {
        for (const row of rows) for (let i = 0; i < tick.contactCount(row); i++) byRow.push(tick.contactRow(row, i));
      },
    });
    const declaration = { plugins: [map], components: [Listed], systems: [list] };
    const world = await worldOf(declaration, { capacity, maxContacts: 50_000, threads: 1, check: false });
    world.add(map.create(world, { width: 64, height: 64, tileSize: 4 }), Listed());
    for (let y = 0; y < 64; y += 2) for (let x = 0; x < 64; x += 2) map.setWall(world, x, y, true);
    for (let i = 0; i < 100; i++) {
      // Sizes differ, so that the index finds them out of the order of their rows.
      const shape = circle({ radius: i % 3 ? 24 : 60, layer: 2, mask: 1, fast: i % 2 === 0 });
      world.spawn(Transform({ x: 40 + ((i * 37) % 170), y: 40 + ((i * 61) % 170) }), Velocity({ x: 600 }), shape);
    }
    const listed = Array.from({ length: 3 }, () => {
      world.step();
      const { rowB, normalX, time } = world.contacts;
      return [rowB, normalX, time].map((column) => column.join());
    });
    expect(world.contacts.count).toBeGreaterThan(4000);
    expect(byRow.length).toBeGreaterThan(12_000);
    runs.push([listed, byRow.join(), world.hash()]);
  }
  expect(runs[0]).toEqual(runs[1]);
});
