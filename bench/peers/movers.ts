// The scene `drift` in bitecs and in koota, each with its own storage. Each has its own copy of the loop too, since
// V8 compiles a shared function for both kinds of array, and it is then slower for both.
import * as bitecs from 'bitecs';
import * as koota from 'koota';
import { bounce, type Bodies } from './bodies.ts';

export interface Mover {
  name: string;
  tick(): void;
  /** Each body's x, in order. */
  xs(): ArrayLike<number>;
}

export function plainMover(bodies: Bodies): Mover {
  return { name: 'a JavaScript loop', tick: () => bodies.move(), xs: () => bodies.position[0] };
}

export function bitecsMover({ count, dt, side, position, velocity }: Bodies): Mover {
  // Its entities count from 1.
  const column = (values: Float32Array): Float32Array => Float32Array.from([0, ...values]);
  const [Position, Velocity] = [position, velocity].map(([x, y]) => ({ x: column(x), y: column(y) }));
  const world = bitecs.createWorld();
  for (let i = 0; i < count; i++) bitecs.addComponents(world, bitecs.addEntity(world), Position, Velocity);
  return {
    name: 'bitecs',
    xs: () => Position.x.subarray(1),
    tick() {
      const entities = bitecs.query(world, [Position, Velocity]);
      const { x, y } = Position;
      const { x: speedX, y: speedY } = Velocity;
      for (let i = 0; i < entities.length; i++) {
        const id = entities[i];
        const nextX = (x[id] += speedX[id] * dt);
        const nextY = (y[id] += speedY[id] * dt);
        if (nextX < 0 || nextX > side) bounce(x, speedX, id, side);
        if (nextY < 0 || nextY > side) bounce(y, speedY, id, side);
      }
    },
  };
}

export function kootaMover({ count, dt, side, position, velocity }: Bodies): Mover {
  const [Position, Velocity] = [koota.trait({ x: 0, y: 0 }), koota.trait({ x: 0, y: 0 })];
  const [world, movers] = [koota.createWorld(), koota.createQuery(Position, Velocity)];
  const at = ([x, y]: Float32Array[], i: number): { x: number; y: number } => ({ x: x[i], y: y[i] });
  for (let i = 0; i < count; i++) world.spawn(Position(at(position, i)), Velocity(at(velocity, i)));
  return {
    name: 'koota',
    xs: () => world.query(movers).map((entity) => entity.get(Position)!.x),
    tick: () =>
      world.query(movers).useStores(([{ x, y }, { x: speedX, y: speedY }], entities) => {
        for (let i = 0; i < entities.length; i++) {
          const id = entities[i].id();
          const nextX = (x[id] += speedX[id] * dt);
          const nextY = (y[id] += speedY[id] * dt);
          if (nextX < 0 || nextX > side) bounce(x, speedX, id, side);
          if (nextY < 0 || nextY > side) bounce(y, speedY, id, side);
        }
      }),
  };
}
