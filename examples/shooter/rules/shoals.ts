// The two formations of a swarm wave: streams that braid across the screen, and balls that turn around an urchin.
// The fewer fish a machine can afford, the larger, fiercer and dearer each is, so the game plays alike everywhere.
import {
  arrayField,
  cos,
  defineComponent,
  defineResource,
  defineSerialSystem,
  defineSystem,
  entityField,
  intField,
  sin,
  Transform,
  Velocity,
  type Entity,
  type Part,
  type World,
} from 'shoal-engine';
import { Harm, Health, Remains } from './combat.ts';
import { Fish, fishParts, swim } from './fish.ts';
import { Setting } from './match.ts';
import { HEIGHT, SECOND, TAU, WIDTH } from './sea.ts';

const STREAMS = 3;
const STREAM_SPEED = 340;
/** The streams' courses are sampled every `STEP` units, from `FIRST_X` on. */
const [FIRST_X, STEP, SAMPLES] = [-320, 40, 68];
const SOURCE_X = WIDTH + 120;

/** `lane` is from −1 at one bank to 1 at the other. */
const InStream = defineComponent('InStream', { stream: intField(), lane: 0, speed: STREAM_SPEED });

const InBall = defineComponent('InBall', { hub: entityField(), radius: 0 });

/** Gathers this many more fish around itself. */
export const Hub = defineComponent('Hub', { wanted: intField() });

/** `flow` is the share of the full swarm that the streams carry. The arrays hold each stream's samples in turn. */
export const Streams = defineResource('Streams', {
  flow: 0,
  middle: arrayField(Float32Array, STREAMS * SAMPLES),
  halfWidth: arrayField(Float32Array, STREAMS * SAMPLES),
});

/** With this many entities, new fish wait. It takes three balls at once, with few of their fish killed, to get there. */
export const fullSeaFor = (maxSwarm: number): number => 1.25 * maxSwarm + 3000;

function wildFish(swarm: number): Part[] {
  const weight = 24_000 / swarm;
  const size = Math.min(Math.sqrt(weight), 2.8);
  const remains = Remains({ score: weight, tint: 0xff7424, size: 2 });
  return [...fishParts(size), Health({ points: 0.5 }), Harm({ points: Math.min(0.1 * weight, 1.5) }), remains];
}

function releaseStream(world: World, stream: number, count: number, fish: Part[]): void {
  const { middle, halfWidth } = world.resource(Streams);
  const source = stream * SAMPLES + (SOURCE_X - FIRST_X) / STEP;
  for (let i = 0; i < count; i++) {
    // The sum of two dice crowds the middle and leaves stragglers at the banks.
    const lane = world.random() + world.random() - 1;
    const speed = STREAM_SPEED * (1.1 - 0.3 * Math.abs(lane) + 0.1 * world.random());
    world.spawn(
      ...fish,
      Transform({ x: SOURCE_X + STEP * world.random(), y: middle[source] + lane * halfWidth[source] }),
      Velocity({ x: -speed }),
      InStream({ stream, lane, speed }),
      Fish({ hue: (stream + 0.5 + 0.5 * lane) / STREAMS }),
    );
  }
}

const BALL_RADIUS = 470;
const BALL_CORE = 90;

function releaseBall(world: World, hub: Entity, count: number, fish: Part[]): void {
  const { x, y } = world.worldPosition(hub);
  for (let i = 0; i < count; i++) {
    const [share, angle] = [0.6 * Math.sqrt(world.random()) + 0.4 * world.random(), TAU * world.random()];
    const radius = BALL_CORE + share * (BALL_RADIUS - BALL_CORE);
    const at = Transform({ x: x + radius * cos(angle), y: y + radius * sin(angle) });
    const hue = Math.min(1, Math.max(0, 1 - share + 0.18 * sin(3 * angle)));
    world.spawn(...fish, at, Velocity(), InBall({ hub, radius }), Fish({ hue }));
  }
}

const chart = defineSerialSystem({
  name: 'chart',
  run(world) {
    const { middle, halfWidth } = world.resource(Streams);
    const seconds = world.tick * world.dt;
    for (let i = 0; i < middle.length; i++) {
      const [x, turn] = [(i % SAMPLES) * STEP, (TAU * Math.floor(i / SAMPLES)) / STREAMS];
      const bend = 290 * sin(x / 430 + 0.5 * seconds + turn) + 55 * sin(x / 170 + 1.3 * seconds + 2 * turn);
      middle[i] = HEIGHT / 2 - 20 + bend;
      halfWidth[i] = 170 + 60 * sin(x / 260 + 0.9 * seconds - turn);
    }
  },
});

const release = defineSerialSystem({
  name: 'release',
  after: [chart],
  run(world) {
    const { swarm, maxSwarm } = world.resource(Setting);
    if (world.count >= fullSeaFor(maxSwarm)) return;
    const fish = wildFish(swarm);
    const crossingTicks = (SOURCE_X / STREAM_SPEED) * SECOND;
    const due = (world.resource(Streams).flow * swarm) / crossingTicks / STREAMS;
    for (let stream = 0; stream < STREAMS; stream++)
      releaseStream(world, stream, Math.floor(due + world.random()), fish);

    // A ball gathers over many ticks, while it is still out of sight, so that no one tick is long.
    const { wanted } = world.columns(Hub);
    for (const row of world.query({ all: [Hub] })) {
      const count = Math.min(wanted[row], Math.ceil(swarm / 120));
      wanted[row] -= count;
      releaseBall(world, world.entityAt(row), count, fish);
    }
  },
});

const followStream = defineSystem({
  name: 'followStream',
  after: [chart],
  before: [swim],
  reads: { member: InStream, at: Transform },
  writes: { fish: Fish },
  run(rows, { member, at, fish }, tick) {
    const { middle, halfWidth } = tick.resource(Streams);
    for (const row of rows) {
      // It heads for its lane a little way downstream.
      const place = Math.min(Math.max((at.x[row] - 110 - FIRST_X) / STEP, 0), SAMPLES - 2);
      const sample = member.stream[row] * SAMPLES + Math.floor(place);
      const centre = middle[sample] + (place % 1) * (middle[sample + 1] - middle[sample]);
      fish.wishX[row] = -member.speed[row];
      fish.wishY[row] = 1.8 * (centre + member.lane[row] * halfWidth[sample] - at.y[row]);
    }
  },
});

const BALL_SPEED = 260;

const circleHub = defineSystem({
  name: 'circleHub',
  before: [swim],
  reads: { member: InBall, at: Transform },
  writes: { fish: Fish },
  lookup: { hubAt: Transform, hubVelocity: Velocity },
  run(rows, { member, at, fish, hubAt, hubVelocity }, tick) {
    for (const row of rows) {
      const hub = tick.rowOf(member.hub[row]);
      if (hub < 0) {
        // With the hub gone the ball flies apart: each fish keeps its heading, and bolts.
        const boost =
          (2 * BALL_SPEED) / (Math.sqrt(fish.wishX[row] * fish.wishX[row] + fish.wishY[row] * fish.wishY[row]) + 1);
        fish.wishX[row] *= boost;
        fish.wishY[row] *= boost;
        continue;
      }
      const dx = at.x[row] - hubAt.x[hub];
      const dy = at.y[row] - hubAt.y[hub];
      const distance = Math.sqrt(dx * dx + dy * dy) + 1;
      const outward = Math.max(1.6 * (member.radius[row] - distance), -BALL_SPEED);
      fish.wishX[row] = hubVelocity.x[hub] + (outward * dx + BALL_SPEED * dy) / distance;
      fish.wishY[row] = hubVelocity.y[hub] + (outward * dy - BALL_SPEED * dx) / distance;
    }
  },
});

export const shoalSystems = [chart, release, followStream, circleHub];
