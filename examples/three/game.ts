// Spheres that bounce off each other in a cube, and glow when they do. Nothing here knows how it is drawn.
import { collision, Confine, defineComponent, defineGame, defineSystem, Solid, sphere } from 'shoal-engine';
import { Transform, Velocity } from 'shoal-engine';

export const COUNT = 4000;
export const RADIUS = 1.1;
/** Half the cube's side. */
export const REACH = 50;

export const Glow = defineComponent('Glow', { heat: 0 });

const glow = defineSystem({
  name: 'glow',
  after: [collision],
  contacts: true,
  writes: { glow: Glow },
  run(rows, { glow }, tick) {
    for (const row of rows) glow.heat[row] = tick.contactCount(row) > 0 ? 1 : glow.heat[row] * 0.9;
  },
});

export default defineGame({
  dimensions: 3,
  bounds: { minX: -REACH, minY: -REACH, minZ: -REACH, maxX: REACH, maxY: REACH, maxZ: REACH },
  systems: [glow],
  setup(world) {
    const within = (reach: number): Record<'x' | 'y' | 'z', number> => {
      const [x, y, z] = [0, 0, 0].map(() => (world.random() * 2 - 1) * reach);
      return { x, y, z };
    };
    const ball = [sphere({ radius: RADIUS }), Solid({ bounce: 1 }), Confine.bounce(), Glow()];
    for (let i = 0; i < COUNT; i++) world.spawn(Transform(within(REACH)), Velocity(within(10)), ...ball);
  },
});
