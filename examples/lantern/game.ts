// Spatial queries work from a parallel system. Each beam casts a ray from the lantern, and is as long as the ray went.
import { box, circle, collision, Confine, cos, defineComponent, defineGame, defineResource } from 'shoal-engine';
import { defineSystem, entityField, PlayerInput, sin, Sprite, Transform, Velocity } from 'shoal-engine';

const [WIDTH, HEIGHT] = [1600, 900];
const BEAMS = 2400;
const REACH = 1200;

const Beam = defineComponent('Beam');
const Lantern = defineResource('Lantern', { bearer: entityField() });

// One query object serves every ray, so the loop allocates nothing.
const ray = { x: 0, y: 0, dx: 0, dy: 0, maxDistance: REACH };

const shine = defineSystem({
  name: 'shine',
  after: [collision],
  with: [Beam],
  writes: { transform: Transform, sprite: Sprite },
  lookup: { input: PlayerInput },
  run(rows, { transform, sprite, input }, tick) {
    const bearer = tick.rowOf(tick.resource(Lantern).bearer);
    for (const row of rows) {
      ray.x = transform.x[row] = input.aimX[bearer];
      ray.y = transform.y[row] = input.aimY[bearer];
      ray.dx = cos(transform.rotation[row]);
      ray.dy = sin(transform.rotation[row]);
      // A width of 0 would mean "the default size".
      sprite.width[row] = Math.max(tick.raycast(ray)?.distance ?? REACH, 0.01);
    }
  },
});

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: WIDTH, maxY: HEIGHT },
  systems: [shine],
  resources: [Lantern],
  setup(world) {
    world.resource(Lantern).bearer = world.spawn(PlayerInput({ aimX: WIDTH / 2, aimY: HEIGHT / 2 }));
    const light = Sprite({ height: 8, anchorX: 0, tint: 0xffa040, alpha: 0.035, additive: true });
    for (let i = 0; i < BEAMS; i++) world.spawn(Beam(), Transform({ rotation: (2 * Math.PI * i) / BEAMS }), light);

    const between = (low: number, high: number): number => low + world.random() * (high - low);
    for (let i = 0; i < 44; i++) {
      world.spawn(
        Transform({ x: between(0, WIDTH), y: between(0, HEIGHT) }),
        Velocity({ x: between(-25, 25), y: between(-25, 25) }),
        i % 2 ? circle({ radius: between(8, 24) }) : box({ width: between(12, 50), height: between(12, 50) }),
        Confine.bounce(),
        Sprite({ tint: 0x35506b, zIndex: 1 }),
      );
    }
  },
});
