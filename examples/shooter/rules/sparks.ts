// Particles are ordinary entities that slow down, fade and go.
import {
  cos,
  defineComponent,
  defineSystem,
  Replicated,
  sin,
  Sprite,
  Transform,
  Velocity,
  type Part,
} from 'shoal-engine';
import { Depth, TAU } from './sea.ts';

/** `seconds` takes it from opaque to gone, and `growth` is added to its scale each second. */
export const Fading = defineComponent('Fading', { seconds: 0.5, growth: 0 });

/** The share of its speed that a particle keeps from one tick to the next. */
const GLIDE = 0.955;

export const fade = defineSystem({
  name: 'fade',
  reads: { fading: Fading },
  writes: { sprite: Sprite, at: Transform, velocity: Velocity },
  run(rows, { fading, sprite: { alpha }, at, velocity }, tick) {
    for (const row of rows) {
      velocity.x[row] *= GLIDE;
      velocity.y[row] *= GLIDE;
      at.scaleX[row] += fading.growth[row] * tick.dt;
      at.scaleY[row] += fading.growth[row] * tick.dt;
      alpha[row] -= tick.dt / fading.seconds[row];
      if (alpha[row] <= 0) tick.commands.destroy(tick.entityAt(row));
    }
  },
});

/** A World, or a parallel system's `tick.commands`. */
interface Spawner {
  spawn(...parts: Part[]): unknown;
}

export interface Burst {
  x: number;
  y: number;
  tint: number;
  /** About the radius of what burst. */
  size: number;
}

const LIGHT = [Sprite({ additive: true, zIndex: Depth.spark }), Velocity(), Replicated()];

export function spawnSparks(spawner: Spawner, random: () => number, count: number, { x, y, tint, size }: Burst): void {
  for (let i = 0; i < count; i++) {
    const [rotation, speed] = [TAU * random(), (160 + 9 * size) * (0.15 + random())];
    spawner.spawn(
      ...LIGHT,
      Transform({ x, y, rotation }),
      Velocity({ x: speed * cos(rotation), y: speed * sin(rotation) }),
      Sprite({ frame: 'spark', tint, width: 14 + Math.min(size, 44) * random() }),
      Fading({ seconds: 0.35 + 0.6 * random() }),
    );
  }
}

/** A flash and a ring that spreads. */
export function spawnFlash(spawner: Spawner, { x, y, tint, size }: Burst): void {
  const at = Transform({ x, y });
  spawner.spawn(...LIGHT, at, Sprite({ frame: 'glow', tint, width: 7 * size }), Fading({ seconds: 0.3, growth: 1 }));
  spawner.spawn(...LIGHT, at, Sprite({ frame: 'ring', tint, width: size }), Fading({ seconds: 0.35, growth: 11 }));
}
