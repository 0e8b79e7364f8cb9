// Walls hold whatever moves a solid: the bounds, a wrap, a turn that swings its shape, or a write to another axis.
import fc from 'fast-check';
import { Agent, agents, box, circle, collision, Confine, defineSerialSystem, movement, Pattern } from 'shoal-engine';
import { Player, PlayerInput, Solid, Static, tilemap, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';
import { between, forAll, FRAMES, logBetween, shapeOf, some, yardIn } from './support.ts';

const wallAt = (world, x, width, y = 0, height = 4000) =>
  world.spawn(Transform({ x, y }), box({ width, height }), Static(), Solid());
const trackOf = (world, ticks, look) => Array.from({ length: ticks }, () => (world.step(), look()));

/** Where the centre of a shape with this `offsetX` is. */
function centreOf(world, entity, offsetX) {
  const { x, y, z, rotation } = world.get(entity, Transform);
  return { x: x + offsetX * Math.cos(rotation), y: y + offsetX * Math.sin(rotation), z };
}

describe.each(FRAMES)('in $dimensions dimensions, along $along', (frame) => {
  const { along, across } = frame;
  const bounds = { minX: 0, minY: 0, maxX: 200, maxY: 200, ...(frame.dimensions === 3 && { minZ: 0, maxZ: 200 }) };
  const member = {
    isRound: fc.boolean(),
    fast: fc.boolean(),
    bounce: fc.constantFrom(0, 1),
    half: logBetween(0.5, 4),
    mass: logBetween(0.1, 100),
    speed: logBetween(30, 5000),
    angle: between(0, 7),
    offsetX: fc.constantFrom(0, 0, 3, 20),
    spin: fc.constantFrom(0, 30, -100),
    mode: fc.constantFrom('wrap', 'wrap', 'bounce', 'clamp'),
  };

  test('two walls that span the bounds keep each solid on its side', async () => {
    const late = defineSerialSystem({ name: 'late', after: [movement], before: [collision], run: () => afterMove() });
    let afterMove = () => {};
    const yard = await yardIn(frame, { game: { bounds }, systems: [late] });
    const { world } = yard;
    const fields = {
      members: some(member, 1, 14),
      thickness: logBetween(0.01, 16),
      /** From the second wall to the far edge. */
      gap: fc.oneof(fc.constant(0), between(0, 12)),
      length: fc.constantFrom(200, 1000),
      write: fc.constantFrom('none', 'set', 'set late', 'column'),
    };
    forAll(yard, fields, 70, ({ members, thickness, gap, length, write }) => {
      const walls = [100, 200 - gap - thickness / 2];
      for (const at of walls) yard.wall([at, 100], [thickness, length]);
      // A shape that hangs outside the bounds, and does not wrap, can pass the end of a wall that stops at them.
      if (length === 200) members = members.map((each) => (each.mode === 'wrap' ? each : { ...each, offsetX: 0 }));
      const bodies = members.map(({ isRound, fast, bounce, half, mass, speed, angle, offsetX, spin, mode }, i) => {
        const place = [i % 2 ? 50 : 140, 30 + 9 * i];
        const shape = shapeOf(isRound, half, { fast, offsetX });
        const body = yard.body(place, [speed * Math.cos(angle), speed * Math.sin(angle)], shape, { mass, bounce });
        world.set(body, Velocity, { spin });
        world.add(body, Confine[mode]());
        return body;
      });
      const isInside = (body, i) => {
        const centre = centreOf(world, body, members[i].offsetX)[along];
        const wrapped = members[i].mode === 'wrap' ? (centre + 200) % 200 : centre;
        return wrapped > walls[0] && wrapped < walls[1];
      };
      const put = () => {
        const [body, value] = [bodies[world.tick % bodies.length], 40 + 120 * world.random()];
        if (write === 'column') world.columns(Transform)[across][world.rowOf(body)] = value;
        else world.set(body, Transform, { [across]: value });
      };
      yard.each = write === 'set' ? put : () => {};
      afterMove = write === 'set late' || write === 'column' ? put : () => {};
      const sides = bodies.map(isInside);
      for (let tick = 0; tick < 40; tick++) {
        world.step();
        expect(bodies.map(isInside), `tick ${tick}`).toEqual(sides);
        expect(bodies.flatMap(yard.at).filter((value) => !(value >= 0 && value <= 200))).toEqual([]);
      }
    });
  });
});

test('`set` carries a player across a wall only on the axes that it writes', async () => {
  let values = { y: 0 };
  const level = defineSerialSystem({ name: 'level', run: (world) => world.set(player, Transform, values) });
  const world = await worldOf({ systems: [level] });
  const player = world.spawn(Player({ speed: 300 }), circle({ radius: 1 }), Solid());
  wallAt(world, 23, 2);
  const walk = (sequenceId) => (world.input(player, { sequenceId, moveX: 1 }), world.step());
  for (let tick = 0; tick < 20; tick++) walk(tick);
  expect(world.get(player, Transform).x).toBeCloseTo(21, 2);
  values = { x: 26 };
  walk(20);
  expect(world.get(player, Transform).x).toBe(26);
});

test.each([
  ['its spin', () => [Velocity({ x: 300, spin: 30 })]],
  ["its player's aim", () => [Player({ speed: 300 })]],
  ['what it follows', (target) => [Velocity(), Pattern.follow({ target, speed: 300 })]],
])('a circle with an offset stays on its side of a thin wall when %s turns it', async (_, partsOf) => {
  const world = await worldOf({});
  const target = world.spawn(Transform());
  const body = world.spawn(Transform(), circle({ radius: 3, offsetX: 20 }), Solid(), ...partsOf(target));
  wallAt(world, 61, 2);
  const track = trackOf(world, 120, () => {
    if (world.has(body, PlayerInput)) world.input(body, { sequenceId: world.tick, moveX: 1, angle: world.tick });
    world.set(target, Transform, { x: 900, y: world.tick % 2 ? 2000 : 0 });
    return centreOf(world, body, 20).x;
  });
  expect(Math.max(...track)).toBeCloseTo(57, 1);
});

const SQUARE = { minX: 0, minY: 0, maxX: 512, maxY: 512 };

test('fast circles that wrap do not get round the end of a wall that spans the bounds', async () => {
  const world = await worldOf({ bounds: SQUARE });
  wallAt(world, 264, 16, 256, 512);
  const ball = (x, y, speed) =>
    world.spawn(
      Transform({ x, y }),
      Velocity(speed),
      circle({ radius: 3, fast: true }),
      Solid({ bounce: 1 }),
      Confine.wrap(),
    );
  const balls = [ball(237, 485, { x: 2400, y: 2640 }), ball(239, 483, { x: 1500, y: 1860 })];
  expect(Math.max(...trackOf(world, 4, () => balls.map((each) => world.get(each, Transform).x)).flat())).toBeLessThan(
    253.01,
  );
});

describe.each([
  ['solid', Solid],
  ['agent', Agent],
])('a wrapping %s', (_, Kind) => {
  const spawn = (world, x, speed) =>
    world.spawn(Transform({ x, y: 99 }), Velocity({ x: speed }), circle({ radius: 5 }), Kind(), Confine.wrap());

  test.each([-30, -600, -6000])('at a speed of %d rests against a wall on the far edge', async (speed) => {
    const world = await worldOf({ bounds: SQUARE, plugins: [agents] });
    wallAt(world, 504, 16);
    const body = spawn(world, 20, speed);
    world.step(60);
    expect(world.get(body, Transform).x).toBeCloseTo(5, 1);
  });

  test("rests against a map's wall on the far edge", async () => {
    const map = tilemap();
    const world = await worldOf({ bounds: SQUARE, plugins: [map, agents] });
    map.create(world, { width: 32, height: 32, tileSize: 16 });
    for (let line = 0; line < 32; line++) map.setWall(world, 31, line, true);
    const body = spawn(world, 20, -200);
    world.step(30);
    expect(world.get(body, Transform).x).toBeCloseTo(5, 1);
  });

  test('is not pushed through a thin wall on the far edge', async () => {
    const world = await worldOf({ bounds: SQUARE, plugins: [agents] });
    wallAt(world, 511.9, 0.2);
    const crowd = Array.from({ length: 30 }, (_, i) => spawn(world, 6 + i / 3, 0));
    const track = trackOf(world, 60, () => crowd.map((each) => world.get(each, Transform).x));
    expect(Math.max(...track.flat())).toBeLessThan(400);
  });

  test('passes an edge that a wall lines only from outside the far one', async () => {
    const world = await worldOf({ bounds: SQUARE, plugins: [agents] });
    wallAt(world, 512.7, 1.4);
    const body = spawn(world, 20, -60);
    world.step(60);
    expect(world.get(body, Transform).x).toBeGreaterThan(400);
  });
});
