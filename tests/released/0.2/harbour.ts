// A game for release 0.2.0: a map, two flow fields with settling walkers, shapes that turn, lifetimes, clips that run
// backward, and events with lists. It meets each ordinary case whose result a later release corrects.
import { Animation, box, capsule, circle, collision, Confine, defineEvent, defineGame } from 'shoal-engine';
import { defineResource, defineSerialSystem, entityField, entityListField, Goal, intField } from 'shoal-engine';
import { Lifetime, lifetimes, Navigate, navigation, orientedBox, orientedColliders, Player } from 'shoal-engine';
import { RealVelocity, realVelocities, Solid, Sprite, Static, textField, tilemap } from 'shoal-engine';
import { Transform, Velocity } from 'shoal-engine';
import type { World } from 'shoal-engine';

const [CELL, WIDTH, HEIGHT] = [16, 48, 32];

export const map = tilemap({ maxWidth: WIDTH, maxHeight: HEIGHT, maxLayers: 1 });
export const paths = navigation(map, { fields: 2, clearance: [0, 10] });

export const Send = defineEvent('Send', { field: intField(), units: entityListField(50), note: textField(40) });
export const Harbour = defineResource('Harbour', {
  goal: entityField(),
  pilot: entityField(),
  letters: intField(),
  touches: intField(),
});

/** What changes, by tick. The only goal goes, and the next lies in the middle of a block of walls. */
const PLAN: Record<number, (world: World) => void> = {
  118: (world) => map.setWall(world, 20, 17, false),
  150: (world) => world.destroy(world.resource(Harbour).goal),
  170: (world) => (world.resource(Harbour).goal = world.spawn(Transform({ x: 600, y: 408 }), Goal())),
  200: (world) => world.set(world.resource(Harbour).goal, Transform, { x: 700, y: 100 }),
};

const obey = defineSerialSystem({
  name: 'obey',
  run(world) {
    PLAN[world.tick]?.(world);
    const harbour = world.resource(Harbour);
    const { count, field, units, note } = world.events(Send);
    for (let i = 0; i < count; i++) {
      for (const unit of units[i]) if (world.has(unit, Navigate)) world.set(unit, Navigate, { field: field[i] });
      for (const letter of note[i]) harbour.letters += letter.charCodeAt(0);
    }
    // The pilot walks at a thin wall while its other axis is set.
    world.set(harbour.pilot, Transform, { y: 40 });
  },
});

const spark = defineSerialSystem({
  name: 'spark',
  after: [collision],
  run(world) {
    world.resource(Harbour).touches += world.contacts.count;
    if (world.tick % 5 > 0) return;
    world.spawn(
      Transform({ x: 40, y: 80 + 300 * world.random() }),
      Velocity({ x: 300, y: 200 * world.random() - 100, spin: 4 }),
      capsule({ length: 10, radius: 2, events: true }),
      Solid({ bounce: 0.5 }),
      Confine.bounce(),
      Lifetime({ seconds: 0.5 + world.random(), fade: 0.2 }),
      Sprite({ frame: 'spark' }),
      Animation({ fps: world.tick % 10 ? 12 : -12, loop: world.tick % 3 === 0, destroy: world.tick % 7 === 0 }),
    );
  },
});

export const harbour = defineGame({
  plugins: [map, paths, orientedColliders, lifetimes, realVelocities],
  bounds: { minX: 0, minY: 0, maxX: WIDTH * CELL, maxY: HEIGHT * CELL },
  frames: { spark: { width: 14, height: 4, count: 4 } },
  resources: [Harbour],
  events: [Send],
  systems: [obey, spark],
  setup(world) {
    map.create(world, { width: WIDTH, height: HEIGHT, tileSize: CELL });
    for (let y = 5; y < HEIGHT; y++) if (y !== 15 && y !== 16) map.setWall(world, 20, y, true);
    for (let i = 0; i < 9; i++) map.setWall(world, 36 + (i % 3), 24 + Math.floor(i / 3), true);
    for (let i = 0; i < 40; i++) map.setCost(world, 24 + (i % 4), 8 + Math.floor(i / 4), 6);
    world.spawn(Transform({ x: 200, y: 40 }), box({ width: 2, height: 60 }), Static(), Solid());
    world.spawn(Transform({ x: 480, y: 330, rotation: 0.6 }), orientedBox({ width: 90, height: 8 }), Static(), Solid());
    world.spawn(Transform({ x: 150, y: 420 }), Velocity({ spin: 1.5 }), orientedBox({ width: 70, height: 6 }), Solid());
    world.spawn(Transform({ x: 100, y: 200 }), Goal({ field: 1 }));
    Object.assign(world.resource(Harbour), {
      goal: world.spawn(Transform({ x: 400, y: 256 }), Goal()),
      pilot: world.spawn(
        Transform({ x: 100, y: 40 }),
        Velocity(),
        circle({ radius: 2 }),
        Solid(),
        Player({ speed: 300 }),
      ),
    });
    for (let i = 0; i < 120; i++) {
      const at = Transform({ x: 180 + 120 * world.random(), y: 160 + 200 * world.random() });
      world.spawn(at, circle({ radius: 5 }), Solid(), RealVelocity(), Navigate({ speed: 150, settle: i % 8 > 0 }));
    }
  },
});

export function send(world: World, field: number): void {
  const units = Array.from(world.query({ all: [Navigate] }).slice(0, 30), (row) => world.entityAt(row));
  world.emit(Send({ field, units, note: `to field ${field} ⚓` }));
}

export function runHarbour(world: World, ticks: number): void {
  for (let i = 0; i < ticks; i++) {
    if (world.tick % 120 === 90) send(world, world.tick === 90 ? 1 : 0);
    world.inputToSlot(0, { sequenceId: world.tick, moveX: world.tick % 80 < 40 ? 1 : -1 });
    world.step();
  }
}
