// What docs/collision.md promises of solids.
import fc from 'fast-check';
import { Confine, Static, Transform } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { between, forAll, FRAMES, logBetween, shapeOf, some, yardIn } from './support.ts';

const isRound = fc.boolean();
const fast = fc.boolean();

describe.each(FRAMES)('in $dimensions dimensions, along $along', (frame) => {
  /** Bodies of all kinds, each in its own cell of a pen 200 wide. */
  const mob = (bounce, topSpeed) =>
    some(
      {
        isRound,
        fast,
        bounce,
        half: logBetween(0.2, 14),
        mass: logBetween(0.01, 1000),
        speed: logBetween(10, topSpeed),
        angle: between(0, 7),
      },
      2,
      36,
    );
  const spawnMob = (yard, members) =>
    members.map(({ isRound, fast, bounce, half, mass, speed, angle }, i) =>
      yard.body(
        [20 + 32 * (i % 6), 20 + 32 * Math.floor(i / 6)],
        [speed * Math.cos(angle), speed * Math.sin(angle)],
        shapeOf(isRound, half, { fast }),
        { mass, bounce },
      ),
    );

  test('no solid passes through a wall, or ends a tick in one', async () => {
    const yard = await yardIn(frame);
    const fields = {
      members: mob(fc.constantFrom(0, 0.5, 1), 60_000),
      thickness: logBetween(0.01, 40),
      gravity: between(0, 20_000),
    };
    forAll(yard, fields, 25, ({ members, thickness, gravity }) => {
      yard.pen(200, thickness);
      const bodies = spawnMob(yard, members);
      yard.each = () => yard.pull(gravity);
      for (let tick = 0; tick < 60; tick++) {
        yard.world.step();
        const sunk = bodies.flatMap((e, i) => yard.at(e).map((value) => Math.abs(value - 100) + members[i].half - 100));
        expect(Math.max(...sunk)).toBeLessThan(0.05);
      }
    });
  });

  test('nor does one that wraps at the bounds, on its way out or back in', async () => {
    const edges = { minX: 0, minY: 0, maxX: 200, maxY: 200, ...(frame.dimensions === 3 && { minZ: 0, maxZ: 200 }) };
    const yard = await yardIn(frame, { game: { bounds: edges } });
    const fields = {
      members: some(
        {
          isRound,
          fast,
          bounce: fc.constantFrom(0, 1),
          mass: logBetween(0.1, 100),
          speed: logBetween(30, 4000),
          angle: between(0, 7),
        },
        1,
        12,
      ),
      thickness: logBetween(0.01, 1),
      gap: between(1.1, 12),
    };
    // The walls near two opposite edges leave a strip that wraps round, and a middle. Each keeps its own solids.
    forAll(yard, fields, 60, ({ members, thickness, gap }) => {
      for (const at of [gap, 200 - gap]) yard.wall([at, 100], [thickness, 1000]);
      const isInMiddle = (body) => Math.abs(yard.at(body)[0] - 100) < 100 - gap;
      const bodies = members.map(({ isRound, fast, bounce, mass, speed, angle }, i) => {
        const velocity = [speed * Math.cos(angle), speed * Math.sin(angle)];
        const body = yard.body([i % 2 ? 0.1 : 100, 10 + i], velocity, shapeOf(isRound, 0.45, { fast }), {
          mass,
          bounce,
        });
        yard.world.add(body, Confine.wrap());
        return body;
      });
      const sides = bodies.map(isInMiddle);
      for (let tick = 0; tick < 30; tick++) {
        yard.world.step();
        expect(bodies.map(isInMiddle)).toEqual(sides);
        expect(bodies.flatMap(yard.at).filter((value) => !(value >= 0 && value <= 200))).toEqual([]);
      }
    });
  });

  test('a wall of tiles behaves as one box of the same outline', async () => {
    const yard = await yardIn(frame);
    const fields = {
      isRound,
      fast,
      half: between(0.5, 20),
      bounce: fc.constantFrom(0, 1),
      tile: fc.constantFrom([16, 16], [1, 16], [32, 8], [5, 3]),
      start: fc.tuple(between(-60, 40), between(-90, 90)),
      speed: logBetween(30, 6000),
      angle: between(-1.5, 1.5),
    };
    forAll(yard, fields, 80, ({ isRound, fast, half, bounce, tile: [thick, wide], start, speed, angle }) => {
      const velocity = [speed * Math.cos(angle), speed * Math.sin(angle)];
      const trackPast = (build) => {
        yard.clear();
        build();
        const body = yard.body(start, velocity, shapeOf(isRound, half, { fast }), { bounce });
        yard.each = () => yard.hold(body, velocity);
        return Array.from({ length: 30 }, () => (yard.world.step(), yard.at(body))).flat();
      };
      const whole = trackPast(() => yard.wall([thick, 0], [2 * thick, 20 * wide]));
      const tiled = trackPast(() => {
        for (let i = -9.5; i < 10; i++)
          for (const layer of [0.5, 1.5]) yard.wall([layer * thick, i * wide], [thick, wide]);
      });
      expect(Math.max(...tiled.map((value, i) => Math.abs(value - whole[i])))).toBeLessThan(0.1);
    });
  });

  test('the response never adds kinetic energy', async () => {
    const yard = await yardIn(frame);
    forAll(
      yard,
      { members: mob(fc.constantFrom(0, 0.3, 0.9, 1), 6000), thickness: logBetween(0.1, 40) },
      25,
      ({ members, thickness }) => {
        yard.pen(200, thickness);
        spawnMob(yard, members);
        for (let tick = 0; tick < 100; tick++) {
          const before = yard.energy();
          yard.world.step();
          expect(yard.energy()).toBeLessThanOrEqual(before * 1.00001);
        }
      },
    );
  });

  test('with a bounce of 1 it loses none', async () => {
    const yard = await yardIn(frame);
    forAll(
      yard,
      { members: mob(fc.constant(1), 6000), thickness: logBetween(0.1, 40) },
      25,
      ({ members, thickness }) => {
        yard.pen(200, thickness);
        spawnMob(yard, members);
        const before = yard.energy();
        yard.world.step(200);
        expect(yard.energy() / before).toBeCloseTo(1, 3);
      },
    );
  });

  const file = some(
    {
      isRound,
      half: between(1, 1.5),
      mass: fc.oneof(fc.constantFrom(1, 100), between(1, 100)),
      gap: fc.oneof(fc.constant(0), between(0, 1)),
    },
    2,
    8,
  );
  /** Lines members up from 0 downwards, and gives a function for the deepest overlap as a share of `size`. */
  function lineUp(yard, members, size, solid = {}, options = {}) {
    let edge = 0;
    const bodies = members.map(({ isRound, half, mass, gap }) => {
      edge -= (gap + 2 * half) * size;
      return yard.body([edge + half * size], [0], shapeOf(isRound, half * size, options), { mass, ...solid });
    });
    const gaps = () =>
      bodies
        .slice(1)
        .map((e, i) => (yard.at(bodies[i])[0] - yard.at(e)[0]) / size - members[i].half - members[i + 1].half);
    return { bodies, gaps };
  }

  test('a row keeps its order and spacing, pushed at a wall or from both ends', async () => {
    const yard = await yardIn(frame);
    const fields = {
      members: file,
      size: logBetween(0.5, 50),
      step: between(0.05, 0.99),
      end: fc.constantFrom('wall', 'pusher', 'open'),
      thickness: logBetween(0.1, 40),
    };
    forAll(yard, fields, 60, ({ members, size, step, end, thickness }) => {
      if (end === 'wall') yard.wall([size + thickness / 2, 0], [thickness, 400]);
      const { bodies, gaps } = lineUp(yard, members, size);
      yard.each = () => {
        yard.hold(bodies.at(-1), [60 * step * size]);
        if (end === 'pusher') yard.hold(bodies[0], [-60 * step * size]);
      };
      for (let tick = 0; tick < 60; tick++) {
        yard.world.step();
        expect(Math.min(...gaps())).toBeGreaterThan(-0.01);
      }
    });
  });

  test('a stack stands, and comes to rest', async () => {
    const yard = await yardIn(frame);
    const fields = {
      members: file,
      size: logBetween(4, 50),
      gravity: between(200, 1000),
      thickness: logBetween(0.1, 40),
      bounce: fc.constantFrom(0, 0.2),
      fast,
    };
    forAll(yard, fields, 30, ({ members, size, gravity, thickness, bounce, fast }) => {
      yard.wall([thickness / 2, 0], [thickness, 400]);
      const { bodies, gaps } = lineUp(yard, members, size, { bounce }, { fast });
      yard.each = () => yard.pull(gravity);
      yard.world.step(300);
      expect(Math.max(...gaps().map(Math.abs))).toBeLessThan(0.05);
      expect(yard.at(bodies[0])[0] / size).toBeCloseTo(-members[0].half, 1);
      expect(Math.max(...bodies.flatMap(yard.speed).map(Math.abs))).toBeLessThan(gravity / 60);
    });
  });

  test('a swept solid reports what lies on the path that it took, and nothing else', async () => {
    const yard = await yardIn(frame);
    const fields = {
      half: between(0.5, 6),
      bounce: between(0, 1),
      step: fc.tuple(between(60, 200), between(-200, 200)),
      thickness: logBetween(0.1, 20),
      obstacle: fc.constantFrom('wall', 'crate'),
    };
    let reported = 0;
    forAll(yard, fields, 60, ({ half, bounce, step, thickness, obstacle }) => {
      const { world } = yard;
      const size = [thickness, 2000];
      const barrier =
        obstacle === 'wall'
          ? yard.wall([50 + thickness / 2], size)
          : yard.body([50 + thickness / 2], [0], yard.slab(size));
      const ball = yard.body([0], [60 * step[0], 60 * step[1]], shapeOf(true, half, { fast: true, events: true }), {
        bounce,
      });
      const sensors = Array.from({ length: 300 }, () => [200 * world.random() - 80, 400 * world.random() - 200]).map(
        (at) => ({
          at,
          entity: world.spawn(
            Transform(yard.vector(at)),
            shapeOf(true, 5),
            ...(world.random() < 0.5 ? [Static()] : []),
          ),
        }),
      );
      world.step();

      const time = (50 - half) / step[0];
      const corner = step.map((length) => length * time);
      const end = obstacle === 'wall' ? [corner[0] - bounce * step[0] * (1 - time), step[1]] : corner;
      expect(yard.at(ball)).toEqual(end.map((value) => expect.closeTo(value, 1)));
      const met = new Set([...world.began.entityA, ...world.began.entityB]);
      expect(met).toContain(barrier);
      for (const { at, entity } of sensors) {
        const gap = Math.min(distanceToLine(at, [0, 0], corner), distanceToLine(at, corner, end)) - half - 5;
        if (Math.abs(gap) > 0.05) expect(met.has(entity)).toBe(gap < 0);
      }
      reported += met.size - 2;
    });
    expect(reported).toBeGreaterThan(200);
  });
});

function distanceToLine([x, y], [fromX, fromY], [toX, toY]) {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const share = Math.min(Math.max(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  return Math.hypot(x - fromX - share * dx, y - fromY - share * dy);
}
