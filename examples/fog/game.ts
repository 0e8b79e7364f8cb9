// The game knows nothing of how fog works. It lists the plugin of fog.ts, and says who sees.
import { circle, Confine, defineGame, Sprite, Transform, Velocity, type World } from 'shoal-engine';
import { fogOfWar } from './fog.ts';

export const [WIDTH, HEIGHT] = [1600, 900];
const SCOUTS = 2;

function wander(world: World, speed: number): Parameters<World['spawn']> {
  const heading = (): number => (2 * world.random() - 1) * speed;
  const at = { x: world.random() * WIDTH, y: world.random() * HEIGHT };
  return [Transform(at), Velocity({ x: heading(), y: heading() }), Confine.bounce()];
}

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: WIDTH, maxY: HEIGHT },
  plugins: [fogOfWar({ width: WIDTH, height: HEIGHT, cellSize: 12.5, mask: SCOUTS, sight: 80 })],
  setup(world) {
    world.spawn(Transform({ x: WIDTH / 2, y: HEIGHT / 2 }), Sprite({ width: WIDTH, height: HEIGHT, tint: 0x2f6b4f }));
    for (let i = 0; i < 2000; i++) world.spawn(...wander(world, 20), Sprite({ width: 6, height: 6, tint: 0xe0654a }));
    for (let i = 0; i < 12; i++) {
      world.spawn(...wander(world, 140), circle({ radius: 10, layer: SCOUTS }), Sprite({ tint: 0xffe9a8 }));
    }
  },
});
