// Dusk and dawn. The sky's light and every lamp's follow one number.
import { AmbientLight, defineComponent, definePrefab, defineResource, defineSerialSystem } from 'shoal-engine';
import { Light, Transform, type Part, type SomeValues } from 'shoal-engine';
import { Phase, SECOND, Siege } from './siege.ts';

const FADE_TICKS = 4 * SECOND;
/** The sky's red, green and blue by day, at sunset and at night. */
const SKIES = [
  [255, 255, 255],
  [225, 165, 150],
  [92, 102, 160],
];

export const Sky = defineResource('Sky', { darkness: 1 });
/** Its light has this intensity at night. It is off by day, and once the lighthouse has fallen. */
export const Lamp = defineComponent('Lamp', { intensity: 1 });

const LAMP = definePrefab('Lamp', { parts: [Transform(), Light({ tint: 0xffc078, intensity: 0 })] });

/** A light that burns at night, as a child. */
export const lamp = (intensity: number, light: SomeValues<typeof Light.fields>, ...parts: Part[]): Part =>
  LAMP(Light(light), Lamp({ intensity }), ...parts);

export const setSun = defineSerialSystem({
  name: 'setSun',
  run(world) {
    const sky = world.resource(Sky);
    const { phase, ticksLeft, lighthouse } = world.resource(Siege);
    const isDark = phase === Phase.day ? ticksLeft < FADE_TICKS : phase !== Phase.dawn && phase !== Phase.won;
    sky.darkness = Math.min(Math.max(sky.darkness + (isDark ? 1 : -1) / FADE_TICKS, 0), 1);

    const half = Number(sky.darkness > 0.5);
    const channel = (from: number, i: number): number => from + (SKIES[half + 1][i] - from) * (2 * sky.darkness - half);
    const tint = SKIES[half].map(channel).reduce((colour, value) => (colour << 8) | value, 0);
    world.set(lighthouse, AmbientLight, { tint, haze: 0.16 * sky.darkness });

    // The lamps come up late, or they would dazzle under a sky that is still bright.
    const share = phase === Phase.lost ? 0 : sky.darkness * sky.darkness * sky.darkness;
    const [light, lamp] = [world.columns(Light), world.columns(Lamp)];
    for (const row of world.query({ all: [Lamp] })) light.intensity[row] = lamp.intensity[row] * share;
  },
});
