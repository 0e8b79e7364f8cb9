// The camera looks at the middle of the stage, and trembles at loud noises.
import { Camera, defineComponent, defineSystem, Replicated, sin, Transform, type World } from 'shoal-engine';
import { Noise, NOISES, type NoiseName } from './match.ts';
import { HEIGHT, WIDTH } from './sea.ts';

/** `reach` is how far it swings, in world units. */
const Tremor = defineComponent('Tremor', { reach: 0 });

const MAX_REACH = 10;
const REACHES: Partial<Record<NoiseName, number>> = { burst: 3, hurt: 5, pulse: 7, blast: MAX_REACH, roar: MAX_REACH };
/** World units of reach that it loses in a second. */
const CALMING = 22;

/** It is zoomed in just enough that no swing shows the edge of the scenery. */
export function spawnCamera(world: World): void {
  const zoom = HEIGHT / (HEIGHT - 2 * MAX_REACH);
  world.spawn(Transform({ x: WIDTH / 2, y: HEIGHT / 2 }), Camera({ zoom }), Tremor(), Replicated());
}

export const tremble = defineSystem({
  name: 'tremble',
  writes: { tremor: Tremor, at: Transform },
  run(rows, { tremor, at }, tick) {
    for (const row of rows) {
      let reach = Math.max(tremor.reach[row] - CALMING * tick.dt, 0);
      for (const kind of tick.events(Noise).kind) reach = Math.max(reach, REACHES[NOISES[kind]] ?? 0);
      tremor.reach[row] = reach;
      at.x[row] = WIDTH / 2 + reach * sin(1.1 * tick.number);
      at.y[row] = HEIGHT / 2 + reach * sin(1.7 * tick.number);
    }
  },
});
