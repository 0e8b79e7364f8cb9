// The swarm. Each fish is a collider with a wish: the velocity that its formation asks of it (see shoals.ts and
// title.ts). It turns toward that wish, bent around any craft nearby, and away from the neighbours it bumps into.
// These systems run on every core, over tens of thousands of rows, so their loops allocate nothing.
import {
  arrayField,
  atan2,
  circle,
  collision,
  defineComponent,
  defineResource,
  defineSerialSystem,
  defineSystem,
  intField,
  Replicated,
  Sprite,
  Transform,
  Velocity,
  type Part,
} from 'shoal-engine';
import { SEAT_TINTS } from '../pictures.ts';
import { Depth, Layer, Passing } from './sea.ts';
import { Craft } from './ship.ts';

/** `hue` is its place in `HUES`, from 0 to 1. `fright` lights it up, from 0 to 1. */
export const Fish = defineComponent('Fish', { wishX: -500, wishY: 0, hue: 0, fright: 0 });

/** Where the crafts are, so that no fish has to look for them. */
export const Threats = defineResource('Threats', {
  count: intField(),
  x: arrayField(Float32Array, SEAT_TINTS.length),
  y: arrayField(Float32Array, SEAT_TINTS.length),
});

/** A harmless fish; a `size` of 1 is 14 units long. */
export const fishParts = (size: number): Part[] => [
  Fish(),
  Sprite({ frame: 'fish', width: 14 * size, additive: true, zIndex: Depth.fish }),
  circle({ radius: 1.8 * size, layer: Layer.fish, mask: Layer.fish | Layer.ship | Layer.missile | Layer.pulse }),
  Passing(),
  Replicated(),
];

function blend(from: number, to: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

const HUES = [0x38ffc0, 0x18d8e8, 0x1c8cff, 0x4a54ff, 0xa04cff];
const FRIGHTENED = 0xff7a30;
const [HUE_STEPS, FRIGHT_STEPS] = [32, 8];

/** The tint for each step of hue and of fright. */
const TINTS = Int32Array.from({ length: HUE_STEPS * FRIGHT_STEPS }, (_, i) => {
  const place = (Math.floor(i / FRIGHT_STEPS) / HUE_STEPS) * (HUES.length - 1);
  const calm = blend(HUES[Math.floor(place)], HUES[Math.floor(place) + 1], place % 1);
  return blend(calm, FRIGHTENED, (i % FRIGHT_STEPS) / (FRIGHT_STEPS - 1));
});

const watch = defineSerialSystem({
  name: 'watch',
  run(world) {
    const threats = world.resource(Threats);
    const crafts = world.query({ all: [Craft] });
    threats.count = crafts.length;
    crafts.forEach((row, i) => ({ x: threats.x[i], y: threats.y[i] } = world.worldPosition(world.entityAt(row))));
  },
});

/** How near a craft must be to frighten a fish. */
const ALARM = 230;
const FLIGHT_SPEED = 520;
/** The share of the way to its wish that a fish's velocity goes in a tick: when calm, and more when frightened. */
const [AGILITY, PANIC] = [0.07, 0.3];

export const swim = defineSystem({
  name: 'swim',
  after: [watch],
  writes: { fish: Fish, velocity: Velocity, at: Transform, sprite: Sprite },
  run(rows, { fish, velocity, at, sprite }, tick) {
    const { count, x: threatX, y: threatY } = tick.resource(Threats);
    for (const row of rows) {
      let wishX = fish.wishX[row];
      let wishY = fish.wishY[row];
      let fear = 0;
      for (let i = 0; i < count; i++) {
        const dx = at.x[row] - threatX[i];
        const dy = at.y[row] - threatY[i];
        if (dx * dx + dy * dy >= ALARM * ALARM) continue;
        const distance = Math.sqrt(dx * dx + dy * dy) + 1;
        const nearness = 1 - distance / ALARM;
        // Cancel the part of the wish that leads toward the craft, which leaves the part that leads around it.
        const approach = Math.max(0, -(wishX * dx + wishY * dy) / distance);
        const push = approach * Math.min(1, 2 * nearness) + FLIGHT_SPEED * nearness * nearness;
        wishX += (push * dx) / distance;
        wishY += (push * dy) / distance;
        fear = Math.max(fear, nearness);
      }
      const agility = AGILITY + PANIC * fear;
      velocity.x[row] += agility * (wishX - velocity.x[row]);
      velocity.y[row] += agility * (wishY - velocity.y[row]);
      at.rotation[row] = atan2(velocity.y[row], velocity.x[row]);

      const fright = Math.min(1, Math.max(2.2 * fear, fish.fright[row] - 1.2 * tick.dt));
      fish.fright[row] = fright;
      const hue = Math.floor(fish.hue[row] * (HUE_STEPS - 1));
      sprite.tint[row] = TINTS[hue * FRIGHT_STEPS + Math.floor(fright * (FRIGHT_STEPS - 1))];
    }
  },
});

/** The speed that a bump gives, in world units a second. */
const BUMP = 14;

/** Softer than `Solid`, and far cheaper: one neighbour a tick is enough to loosen a crowd. */
const jostle = defineSystem({
  name: 'jostle',
  after: [collision],
  contacts: true,
  with: [Fish],
  writes: { velocity: Velocity },
  run(rows, { velocity }, tick) {
    for (const row of rows) {
      const count = tick.contactCount(row);
      if (count === 0) continue;
      velocity.x[row] -= BUMP * tick.contactNormalX(row, tick.number % count);
      velocity.y[row] -= BUMP * tick.contactNormalY(row, tick.number % count);
    }
  },
});

export const fishSystems = [watch, swim, jostle];
