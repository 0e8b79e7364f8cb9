// Solids push each other apart, and statics never move. Shoal has no gravity of its own, so the game adds it.
import { circle, Confine, defineGame, defineSystem, Solid, Sprite, Static, Transform, Velocity } from 'shoal-engine';

const [WIDTH, HEIGHT] = [1600, 900];
const BALLS = 6000;
/** World units a second, each second. */
const GRAVITY = 300;
/** The share of its speed that a ball loses each second. */
const DRAG = 1.2;
const TINTS = [0x45f0e0, 0x3fa9f5, 0x8f7bff, 0xff6ec7, 0xffb454];

const fall = defineSystem({
  name: 'fall',
  writes: { velocity: Velocity },
  run(rows, { velocity }, { dt }) {
    for (const row of rows) velocity.y[row] += (GRAVITY - DRAG * velocity.y[row]) * dt;
  },
});

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: WIDTH, maxY: HEIGHT },
  systems: [fall],
  setup(world) {
    const peg = [Static(), Solid(), circle({ radius: 26 }), Sprite({ tint: 0x35506b })];
    for (let line = 0; line < 6; line++) {
      for (let x = line % 2 ? 0 : 80; x <= WIDTH; x += 160) world.spawn(Transform({ x, y: 75 + line * 150 }), ...peg);
    }
    const ball = [Velocity(), Solid({ bounce: 0.4 }), circle({ radius: 3 }), Confine.wrap()];
    for (let i = 0; i < BALLS; i++) {
      const across = world.random();
      const tint = TINTS[Math.floor(across * TINTS.length)];
      world.spawn(Transform({ x: across * WIDTH, y: world.random() * HEIGHT }), Sprite({ tint }), ...ball);
    }
  },
});
