// Box2D v3, in its WebAssembly build with SIMD and threads.
import loadBox2D from 'box2d3-wasm';
import { counted } from '../harness/format.ts';
import type { Contender } from '../harness/recorder.ts';
import type { Walkers } from './walkers.ts';

/** Its tolerances suit bodies of about a metre. */
const METRES = 1 / 8;

/** One substep, with no friction, turning, sleep or continuous collision. Setting the velocities is not timed. */
export async function box2dWalkers(walkers: Walkers, threads: number): Promise<Contender> {
  const b2 = await loadBox2D({ pthreadCount: threads });
  const vector = new b2.b2Vec2(0, 0);
  const metres = (x: number, y: number): typeof vector => (vector.Set(x * METRES, y * METRES), vector);

  const settings = b2.b2DefaultWorldDef();
  settings.gravity = metres(0, 0);
  settings.enableSleep = settings.enableContinuous = false;
  const tasks = new b2.TaskSystem(threads);
  const world = b2.b2CreateThreadedWorld(settings, tasks);

  const [body, shape, circle] = [b2.b2DefaultBodyDef(), b2.b2DefaultShapeDef(), new b2.b2Circle()];
  shape.material.friction = 0;
  const tile = b2.b2MakeBox((walkers.tile / 2) * METRES, (walkers.tile / 2) * METRES);
  for (const { x, y } of walkers.walls) {
    body.position = metres(x, y);
    b2.b2CreatePolygonShape(b2.b2CreateBody(world, body), shape, tile);
  }
  body.type = b2.b2BodyType.b2_dynamicBody;
  body.motionLocks.angularZ = true;
  circle.center = metres(0, 0);
  const bodies = Array.from(walkers.radius, (radius, i) => {
    body.position = metres(walkers.x[i], walkers.y[i]);
    circle.radius = radius * METRES;
    shape.density = 1 / radius;
    const made = b2.b2CreateBody(world, body);
    b2.b2CreateCircleShape(made, shape, circle);
    return made;
  });

  return {
    name: `Box2D v3, ${counted(threads, 'thread')}`,
    peer: true,
    beforeEach() {
      tasks.ClearTasks();
      bodies.forEach((each, i) => b2.b2Body_SetLinearVelocity(each, metres(walkers.vx[i], walkers.vy[i])));
    },
    run: () => b2.b2World_Step(world, walkers.dt, 1),
  };
}
