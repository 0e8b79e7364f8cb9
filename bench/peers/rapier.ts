// Rapier's 2D SIMD build. It has one thread.
import RAPIER from '@dimforge/rapier2d-simd-compat';
import type { Contender } from '../harness/recorder.ts';
import type { Bodies, Detector } from './bodies.ts';
import type { Walkers } from './walkers.ts';

/** Rapier scales its tolerances by the size of a typical body. */
const TYPICAL_SIZE = 8;

async function createRapierWorld(dt: number): Promise<RAPIER.World> {
  // Its own loader calls itself in a way that it warns about.
  const { warn } = console;
  console.warn = () => {};
  await RAPIER.init().finally(() => (console.warn = warn));
  const world = new RAPIER.World({ x: 0, y: 0 });
  world.timestep = dt;
  world.lengthUnit = TYPICAL_SIZE;
  return world;
}

function shapeOf({ radius, half }: Bodies, i: number): RAPIER.ColliderDesc {
  return radius[i] > 0 ? RAPIER.ColliderDesc.ball(radius[i]) : RAPIER.ColliderDesc.cuboid(half[0][i], half[1][i]);
}

/** Sensors with no bodies, moved from JavaScript. On kinematic or dynamic bodies they are slower. */
export async function rapierSensors(bodies: Bodies): Promise<Detector> {
  const world = await createRapierWorld(bodies.dt);
  const [x, y] = bodies.position;
  const sensors = Array.from({ length: bodies.count }, (_, i) => {
    const sensor = shapeOf(bodies, i).setSensor(true).setTranslation(x[i], y[i]);
    return world.createCollider(sensor.setActiveCollisionTypes(RAPIER.ActiveCollisionTypes.FIXED_FIXED));
  });
  const place = { x: 0, y: 0 };
  return {
    name: 'Rapier',
    note: 'Rapier has sensors without bodies. It keeps its pairs from tick to tick, gives no normals or depths, and is not asked for them while timed.',
    tick() {
      bodies.move();
      for (let i = 0; i < sensors.length; i++) {
        place.x = x[i];
        place.y = y[i];
        sensors[i].setTranslation(place);
      }
      world.step();
    },
    pairs() {
      const numbers = new Map(sensors.map((sensor, i) => [sensor, i]));
      const pairs: number[] = [];
      sensors.forEach((sensor, i) => {
        world.intersectionPairsWith(sensor, (other: RAPIER.Collider) => {
          if (numbers.get(other)! > i && world.intersectionPair(sensor, other)) pairs.push(i, numbers.get(other)!);
        });
      });
      return pairs;
    },
  };
}

/**
 * The scene `crowd` on dynamic bodies with Rapier's default solver. As in Shoal, nothing turns, rubs or sleeps.
 * `readPositions` writes where they are into `bodies`.
 */
export async function rapierCrowd(bodies: Bodies, speed: number): Promise<{ tick(): void; readPositions(): void }> {
  const world = await createRapierWorld(bodies.dt);
  const [x, y] = bodies.position;
  const members = Array.from({ length: bodies.count }, (_, i) => {
    const description = RAPIER.RigidBodyDesc.dynamic().setTranslation(x[i], y[i]).lockRotations().setCanSleep(false);
    const body = world.createRigidBody(description);
    world.createCollider(shapeOf(bodies, i).setFriction(0), body);
    return body;
  });
  const centre = bodies.side / 2;
  const velocity = { x: 0, y: 0 };
  return {
    tick() {
      for (const body of members) {
        const at = body.translation();
        const [dx, dy] = [centre - at.x, centre - at.y];
        const scale = speed / Math.max(Math.sqrt(dx * dx + dy * dy), 1);
        velocity.x = dx * scale;
        velocity.y = dy * scale;
        body.setLinvel(velocity, false);
      }
      world.step();
    },
    readPositions: () => members.forEach((body, i) => ({ x: x[i], y: y[i] } = body.translation())),
  };
}

/** The walkers of `horde` among its walls, likewise. Setting the velocities is not timed. */
export async function rapierWalkers({ dt, x, y, vx, vy, radius, walls, tile }: Walkers): Promise<Contender> {
  const world = await createRapierWorld(dt);
  for (const wall of walls) {
    world.createCollider(
      RAPIER.ColliderDesc.cuboid(tile / 2, tile / 2)
        .setTranslation(wall.x, wall.y)
        .setFriction(0),
    );
  }
  const bodies = Array.from(radius, (size, i) => {
    const description = RAPIER.RigidBodyDesc.dynamic().setTranslation(x[i], y[i]).lockRotations().setCanSleep(false);
    const body = world.createRigidBody(description);
    world.createCollider(RAPIER.ColliderDesc.ball(size).setFriction(0).setMass(size), body);
    return body;
  });
  return {
    name: 'Rapier',
    peer: true,
    beforeEach: () => bodies.forEach((body, i) => body.setLinvel({ x: vx[i], y: vy[i] }, false)),
    run: () => world.step(),
  };
}
