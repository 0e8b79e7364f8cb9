// What the types allow and forbid. The type checker is the test: this file is never run.
import {
  arrayField,
  childOf,
  defineComponent,
  defineEvent,
  definePrefab,
  defineResource,
  defineSystem,
} from 'shoal-engine';
import { entityField, intField, NO_ENTITY, Transform, type Entity, type Row, type World } from 'shoal-engine';
import { expectTypeOf } from 'vitest';

const Health = defineComponent('Health', { points: 100, hits: intField(), attacker: entityField() });
const Level = defineResource('Level', { depth: 1, tiles: arrayField(Uint8Array, 16) });
const Hit = defineEvent('Hit', { victim: entityField() });

defineSystem({
  name: 'typed',
  reads: { transform: Transform },
  writes: { health: Health },
  lookup: { before: Health },
  run(rows, columns, tick) {
    const { transform, health, before } = columns;
    for (const row of rows) {
      expectTypeOf(row).toEqualTypeOf<Row>();
      expectTypeOf(health.hits).toEqualTypeOf<Int32Array>();
      expectTypeOf(before.attacker[row]).toEqualTypeOf<Entity>();
      expectTypeOf(tick.events(Hit).victim[0]).toEqualTypeOf<Entity>();
      health.points[row] = transform.x[row];
      // @ts-expect-error: it is only read
      transform.x[row] = 1;
      // @ts-expect-error: it is only read
      transform.x.fill(1);
      // @ts-expect-error: it is only looked up
      before.points[row] = 1;
      // @ts-expect-error: it was not asked for
      void columns.velocity;
      // @ts-expect-error: a row is not an entity
      health.attacker[row] = row;
      // @ts-expect-error: a row is not an entity
      tick.commands.destroy(row);
      // @ts-expect-error: an entity is not a row
      tick.worldX(tick.entityAt(row));
      // @ts-expect-error: resources are read-only here
      tick.resource(Level).depth = 2;
      // @ts-expect-error: and so are their arrays
      tick.resource(Level).tiles[0] = 2;
      // @ts-expect-error: no such field
      tick.commands.increment(tick.entityAt(row), Health, 'mana', 1);
    }
  },
});

declare const world: World;
const Ship = definePrefab('Ship', { parts: [Health()] });
const ship = world.spawn(Ship(Health({ hits: true })));

expectTypeOf(world.get(ship, Health)).toEqualTypeOf<{ points: number; hits: number; attacker: Entity }>();
expectTypeOf(world.query()[0]).toEqualTypeOf<Row>();
expectTypeOf(world.spawnMany(2)[0]).toEqualTypeOf<Entity>();
world.resource(Level).tiles[0] = 2;
// @ts-expect-error: no such field
Health({ mana: 1 });
// @ts-expect-error: a component is not a part
world.spawn(Health);
// @ts-expect-error: nor is a prefab
world.spawn(Ship);
// @ts-expect-error: a row is not an entity
childOf(world.rowOf(ship));
// @ts-expect-error: masks are for reading
world.masks[0] = 1;
// @ts-expect-error: a float would round the handle, so this needs entityField()
defineComponent('Aim', { target: NO_ENTITY });
// @ts-expect-error: the same for a resource
defineResource('Boss', { entity: NO_ENTITY });
// @ts-expect-error: and for an event
defineEvent('Hit', { entity: ship });
