// Dusk and dawn. Night is two dark veils, and lamps are sprites that add their light. All fade with one number.
import { defineComponent, definePrefab, defineResource, defineSerialSystem, defineSystem, Sprite } from 'shoal-engine';
import { Transform, type Part } from 'shoal-engine';
import { Z } from '../pictures.ts';
import { Phase, SECOND, Siege } from './siege.ts';

const FADE_TICKS = 4 * SECOND;

export const Sky = defineResource('Sky', { darkness: 1 });
/** Its sprite has this `alpha` at night, and is not seen by day. */
export const Lamplit = defineComponent('Lamplit', { alpha: 1 });

const Lamp = definePrefab('Lamp', { parts: [Transform(), Sprite({ frame: 'glow', additive: true, zIndex: Z.light })] });

/** A pool of light on the ground, as a child. */
export const lamp = (width: number, alpha: number, tint = 0xffb860): Part =>
  Lamp(Sprite({ width, tint, alpha: 0 }), Lamplit({ alpha }));

/** One darkens the ground. The other lies over the crabs too, and is clear in its middle. */
export const VEILS = {
  dusk: Lamp(
    Sprite({ frame: 0, width: 80_000, height: 80_000, tint: 0x050b2a, additive: false, zIndex: Z.dusk }),
    Lamplit({ alpha: 0.68 }),
  ),
  gloom: Lamp(Sprite({ frame: 'gloom', width: 24_000, additive: false, zIndex: Z.king }), Lamplit({ alpha: 0.33 })),
};

export const setSun = defineSerialSystem({
  name: 'setSun',
  run(world) {
    const sky = world.resource(Sky);
    const { phase, ticksLeft } = world.resource(Siege);
    const isLight = phase === Phase.day || phase === Phase.won || phase === Phase.dawn;
    const isDark = !isLight || (phase === Phase.day && ticksLeft < FADE_TICKS);
    sky.darkness = Math.min(Math.max(sky.darkness + (isDark ? 1 : -1) / FADE_TICKS, 0), 1);
  },
});

export const lightLamps = defineSystem({
  name: 'lightLamps',
  reads: { lamplit: Lamplit },
  writes: { sprite: Sprite },
  run(rows, { lamplit, sprite }, tick) {
    const { darkness } = tick.resource(Sky);
    for (const row of rows) sprite.alpha[row] = lamplit.alpha[row] * darkness;
  },
});
