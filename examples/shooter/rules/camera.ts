// The camera looks at the middle of the stage, and trembles at loud noises.
import { Camera, defineResource, defineSerialSystem, Replicated, sin, Transform, type World } from 'shoal-engine';
import { Noise, NOISES, type NoiseName } from './match.ts';
import { HEIGHT, WIDTH } from './sea.ts';

/** `reach` is how far the camera swings, in world units. */
export const Tremor = defineResource('Tremor', { reach: 0 });

const MAX_REACH = 10;
const REACHES: Partial<Record<NoiseName, number>> = { burst: 3, hurt: 5, pulse: 7, blast: MAX_REACH, roar: MAX_REACH };
/** World units of reach that it loses in a second. */
const CALMING = 22;

/** It is zoomed in just enough that no swing shows the edge of the scenery. */
export function spawnCamera(world: World): void {
  const zoom = HEIGHT / (HEIGHT - 2 * MAX_REACH);
  world.spawn(Transform({ x: WIDTH / 2, y: HEIGHT / 2 }), Camera({ zoom }), Replicated());
}

export const tremble = defineSerialSystem({
  name: 'tremble',
  run(world) {
    const [tremor, { x, y }] = [world.resource(Tremor), world.columns(Transform)];
    tremor.reach = Math.max(tremor.reach - CALMING * world.dt, 0);
    for (const kind of world.events(Noise).kind) tremor.reach = Math.max(tremor.reach, REACHES[NOISES[kind]] ?? 0);
    for (const row of world.query({ all: [Camera] })) {
      x[row] = WIDTH / 2 + tremor.reach * sin(1.1 * world.tick);
      y[row] = HEIGHT / 2 + tremor.reach * sin(1.7 * world.tick);
    }
  },
});
