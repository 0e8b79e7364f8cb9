// Lights and shadows. The pointer carries a lantern through a cellar, and each moth casts a ray from a parallel system to
// learn whether it can see the flame.
import { AmbientLight, box, circle, collision, Confine, defineComponent, defineGame } from 'shoal-engine';
import { defineResource, defineSystem, entityField, Glow, Light, lights, Material, materials } from 'shoal-engine';
import { particles, PlayerInput, ShadowCaster, Solid, Sprite, tilemap, Trail, Transform, Velocity } from 'shoal-engine';
import type { Part, World } from 'shoal-engine';

const CELLAR = [
  '################################',
  '#.........#..........#.........#',
  '#..b......#..........#......g..#',
  '#.........#..#....#..#.........#',
  '#...##.................#..#....#',
  '#...##.........................#',
  '#............#....#....#..#....#',
  '#.........#....................#',
  '####..#####..........###...#####',
  '#.........#..........#.........#',
  '#............#....#..#.........#',
  '#..#..#........................#',
  '#.........................w....#',
  '#..#..#......#....#............#',
  '#.........#..........#...##....#',
  '#..r......#..........#.........#',
  '#.........#..........#.........#',
  '################################',
];
const TILE = 50;
const [WIDTH, HEIGHT] = [CELLAR[0].length * TILE, CELLAR.length * TILE];
const CRYSTALS: Record<string, number> = { r: 0xff4060, g: 0x40ffa0, b: 0x5080ff };
const MOTHS = 1200;
const MOTH_LAYER = 2;

const Moth = defineComponent('Moth');
const Lantern = defineResource('Lantern', { entity: entityField() });

const map = tilemap();
const fx = particles({
  embers: { count: 1, seconds: [0.4, 1], speed: [10, 50], size: [5, 0], tint: [0xffe0a0, 0xff5010], additive: true },
});
const flagstones = {
  glsl: `vec4 shade(vec4 texel, Sprite sprite) {
    vec2 at = sprite.place / vec2(50.0, 25.0);
    at.x += 0.5 * floor(at.y);
    vec2 inset = (0.5 - abs(fract(at) - 0.5)) * vec2(50.0, 25.0);
    float mortar = smoothstep(0.0, 2.0, min(inset.x, inset.y));
    return vec4(texel.rgb * (0.55 + 0.25 * noise(floor(at) * 7.0) + 0.2 * noise(sprite.place / 6.0)) * mix(0.5, 1.0, mortar), 1.0);
  }`,
};

const carry = defineSystem({
  name: 'carry',
  reads: { input: PlayerInput },
  writes: { transform: Transform, light: Light },
  run(rows, { input, transform, light }, tick) {
    for (const row of rows) {
      transform.x[row] = input.aimX[row];
      transform.y[row] = input.aimY[row];
      light.intensity[row] += (1.5 + 0.5 * tick.random(row) - light.intensity[row]) * 0.2;
    }
  },
});

// One query object serves every ray, so the loop allocates nothing.
const ray = { x: 0, y: 0, dx: 0, dy: 0, maxDistance: 0, mask: 1 };

const flutter = defineSystem({
  name: 'flutter',
  after: [collision],
  with: [Moth],
  reads: { transform: Transform },
  writes: { velocity: Velocity },
  lookup: { input: PlayerInput },
  run(rows, { transform, velocity, input }, tick) {
    const lantern = tick.rowOf(tick.resource(Lantern).entity);
    for (const row of rows) {
      ray.x = transform.x[row];
      ray.y = transform.y[row];
      ray.dx = input.aimX[lantern] - ray.x;
      ray.dy = input.aimY[lantern] - ray.y;
      ray.maxDistance = Math.sqrt(ray.dx * ray.dx + ray.dy * ray.dy);
      const pull = ray.maxDistance > 70 && ray.maxDistance < 400 && !tick.raycast(ray) ? 2 / ray.maxDistance : 0;
      velocity.x[row] = velocity.x[row] * 0.98 + ray.dx * pull + (tick.random(row) - 0.5) * 40;
      velocity.y[row] = velocity.y[row] * 0.98 + ray.dy * pull + (tick.random(row) - 0.5) * 40;
    }
  },
});

/** Returns the middles of the open cells. */
function buildCellar(world: World): { x: number; y: number }[] {
  map.create(world, { width: CELLAR[0].length, height: CELLAR.length, tileSize: TILE, wallColor: 0x6a6470 });
  const floor = Sprite({ width: WIDTH, height: HEIGHT, tint: 0xd8cfc4, zIndex: -2 });
  world.spawn(Transform({ x: WIDTH / 2, y: HEIGHT / 2 }), floor, Material());
  return CELLAR.flatMap((line, cellY) =>
    [...line].flatMap((letter, cellX) => {
      const at = { x: (cellX + 0.5) * TILE, y: (cellY + 0.5) * TILE };
      if (letter === '#') map.setWall(world, cellX, cellY, true);
      if (letter in CRYSTALS) {
        const tint = CRYSTALS[letter];
        world.spawn(
          Transform({ ...at, rotation: Math.PI / 4 }),
          Sprite({ width: 16, tint }),
          Glow(),
          Light({ tint, radius: 450 }),
        );
      }
      if (letter === 'w') {
        const beam = Light({ tint: 0xc8e4ff, radius: 900, spread: 0.6, intensity: 1.4, falloff: 1, softness: 4 });
        world.spawn(Transform(at), Velocity({ spin: 0.5 }), Sprite({ width: 18, round: true }), Glow(), beam);
      }
      return letter === '.' ? at : [];
    }),
  );
}

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: WIDTH, maxY: HEIGHT },
  plugins: [map, lights({ map, wallDepth: 36 }), materials({ flagstones }), fx],
  systems: [carry, flutter],
  resources: [Lantern],
  setup(world) {
    const open = buildCellar(world);
    world.spawn(AmbientLight({ tint: 0x202a48, haze: 0.06 }));
    world.resource(Lantern).entity = world.spawn(
      PlayerInput({ aimX: WIDTH / 2, aimY: HEIGHT / 2 }),
      Light({ tint: 0xffb060, radius: 700, intensity: 1.75, softness: 12 }),
      Sprite({ width: 22, round: true, tint: 0xfff0c8, zIndex: 2 }),
      Glow(),
      Trail({ effect: 'embers', rate: 40 }),
    );

    const anywhere = (): Part => Transform(open[Math.floor(world.random() * open.length)]);
    const drift = (): Part => Velocity({ x: 60 * world.random() - 30, y: 60 * world.random() - 30 });
    for (let i = 0; i < 14; i++) {
      const shape = i % 2 ? circle({ radius: 15, mask: 1 }) : box({ width: 30, height: 30, mask: 1 });
      world.spawn(anywhere(), drift(), shape, Solid({ bounce: 1 }), ShadowCaster(), Sprite({ tint: 0xb07840 }));
    }
    const moth = [Moth(), Velocity(), circle({ radius: 1.5, layer: MOTH_LAYER, mask: 1 }), Solid({ mass: 1e-4 })];
    for (let i = 0; i < MOTHS; i++) world.spawn(anywhere(), ...moth, Confine.bounce(), Sprite({ zIndex: 1 }));
  },
});
