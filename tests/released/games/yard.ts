// A game of solids for release 0.1.0: a crowd in a pen, tiles, stacked crates, fast shots, and solid parents and
// children. Later releases may move solids differently, so only its recordings and snapshots are pinned.
import { box, childOf, circle, collision, Confine, cos, defineEvent, defineGame, defineResource } from 'shoal-engine';
import { defineSerialSystem, entityField, intField, Player, sin, Solid, Static } from 'shoal-engine';
import { Transform, Velocity } from 'shoal-engine';
import type { Game, World } from 'shoal-engine';

export interface YardParams {
  crowd?: number;
}

const [BODY, WALL, SHOT, GATE] = [1, 2, 4, 8];
const GRAVITY = 600;

export const Fire = defineEvent('Fire', { angle: 0, bounce: 0 });
export const Yard = defineResource('Yard', { side: 0, piston: entityField(), crossings: intField() });

const drive = defineSerialSystem({
  name: 'drive',
  run(world) {
    const { side, piston } = world.resource(Yard);
    const velocity = world.columns(Velocity);
    for (const row of world.query({ all: [Solid, Velocity] })) velocity.y[row] += GRAVITY * world.dt;
    world.set(piston, Transform, { y: side - 40 + 25 * sin(world.tick / 12) });
    const { count, angle, bounce } = world.events(Fire);
    for (let i = 0; i < count; i++) {
      world.spawn(
        Transform({ x: side / 2, y: 30 }),
        Velocity({ x: cos(angle[i]) * 2400, y: sin(angle[i]) * 2400, z: 100 }),
        circle({ radius: 2, layer: SHOT, mask: BODY | WALL | SHOT, fast: true }),
        Solid({ mass: 0.5, bounce: bounce[i] }),
        Confine.destroy(),
      );
    }
  },
});

const watchGate = defineSerialSystem({
  name: 'watchGate',
  after: [collision],
  run(world) {
    world.resource(Yard).crossings += world.began.count + world.ended.count;
  },
});

function buildPen(world: World, side: number): void {
  const wall = (x: number, y: number, width: number, height: number, bounce = 0) =>
    world.spawn(Transform({ x, y }), box({ width, height, depth: 80, layer: WALL }), Solid({ bounce }), Static());
  wall(side / 2, -10, side + 40, 20);
  wall(-10, side / 2, 20, side, 0.8);
  wall(side + 2, side / 2, 4, side);
  for (let x = 0; x <= side; x += 16) wall(x, side + 8, 16, 16);
  world.resource(Yard).piston = wall(side - 30, side - 40, 40, 12);
  world.spawn(Transform({ x: side / 2, y: side * 0.7 }), circle({ radius: 14, layer: WALL }), Solid(), Static());
  const gate = box({ width: side, height: 4, depth: 80, layer: GATE, mask: BODY, events: true });
  world.spawn(Transform({ x: side / 2, y: side / 2 }), gate, Static());
}

function setup(world: World, { crowd = 70 }: YardParams): void {
  const side = (world.resource(Yard).side = Math.ceil(Math.sqrt(crowd)) * 12 + 80);
  const spread = (size: number) => (world.random() - 0.5) * size;
  buildPen(world, side);
  world.spawn(Transform({ x: side / 2, y: side - 12 }), Player(), circle({ radius: 8 }), Solid({ mass: 10 }));
  for (let i = 0; i < 4; i++) {
    world.spawn(
      Transform({ x: 14, y: side - 9 - 17 * i }),
      Velocity(),
      box({ width: 16, height: 16, depth: 16 }),
      Solid(),
    );
  }

  const cart = world.spawn(Transform({ x: 50, y: 40 }), Velocity({ x: 60, spin: 2 }), circle({ radius: 9 }), Solid());
  const arm = world.spawn(Transform({ x: 22 }), circle({ radius: 5 }), Solid({ mass: 2 }), childOf(cart));
  world.spawn(Transform({ x: 12, scaleX: 1.5 }), box({ width: 6, height: 6, depth: 6 }), Solid(), childOf(arm));
  const mill = world.spawn(Transform({ x: side * 0.3, y: side * 0.8 }), Velocity({ spin: -3 }));
  world.spawn(Transform({ x: 20 }), circle({ radius: 7, offsetY: 2 }), Solid({ bounce: 0.5 }), childOf(mill));

  for (let i = 0; i < crowd; i++) {
    const size = i % 23 === 0 ? 13 : 3 + (i % 3);
    world.spawn(
      Transform({ x: side / 2 + spread(side - 40), y: side / 2 + spread(side - 40), z: spread(8) }),
      Velocity({ x: spread(300), y: spread(300), z: spread(20) }),
      i % 4 === 0 ? box({ width: 2 * size, height: size + 3, depth: 9 }) : circle({ radius: size }),
      Solid({ mass: [1, 1, 3, 0.25, 50][i % 5], bounce: [0, 0, 0.5, 1, 0, 0.2, 0][i % 7] }),
      ...(i % 2 ? [Confine.bounce()] : []),
    );
  }
}

function yardOf(dimensions: 2 | 3): Game<YardParams> {
  return defineGame({
    dimensions,
    bounds: { minX: -100, minY: -100, maxX: 2000, maxY: 2000, minZ: -12, maxZ: 12 },
    resources: [Yard],
    events: [Fire],
    systems: [drive, watchGate],
    setup,
  });
}

export const yard = yardOf(2);
export const yard3d = yardOf(3);

/** Walks the player through the crowd, and fires shots. */
export function workYard(world: World, ticks: number): void {
  for (let i = 0; i < ticks; i++) {
    const { tick } = world;
    world.inputToSlot(0, { sequenceId: tick, moveX: cos(tick / 15), moveY: 0.3 });
    if (tick % 6 === 0) world.emit(Fire({ angle: tick * 0.4, bounce: (tick / 12) % 1.5 }));
    world.step();
  }
}
