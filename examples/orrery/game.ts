// A prefab's children are spawned and linked with it, and a child's Transform is relative to its parent. So a body that
// only spins carries its moons around it, and they carry theirs. This game needs no system of its own.
import { cos, defineGame, definePrefab, sin, Sprite, Transform, Velocity, type Part, type Prefab } from 'shoal-engine';

const MOONS = 6;
const TINTS = [0xffb454, 0xff6ec7, 0x8f7bff, 0x3fa9f5, 0x45f0e0];
const ORBIT = 320;
const SHRINK = 0.33;

const Spoke = definePrefab('Spoke', {
  parts: [Sprite({ width: ORBIT, height: 7, anchorX: 0, alpha: 0.4, zIndex: -1 })],
});

function bodyAt(depth: number): Prefab {
  const spin = (depth % 2 ? -0.25 : 0.15) * (depth + 1);
  const parts = [Transform(), Velocity({ spin }), Sprite({ width: 170, height: 170, round: true, tint: TINTS[depth] })];
  if (depth === TINTS.length - 1) return definePrefab('Speck', { parts });

  const Moon = bodyAt(depth + 1);
  const children: Record<string, Part> = {};
  for (let i = 0; i < MOONS; i++) {
    const rotation = (2 * Math.PI * i) / MOONS;
    const [x, y] = [cos(rotation) * ORBIT, sin(rotation) * ORBIT];
    children[`moon ${i}`] = Moon(Transform({ x, y, scaleX: SHRINK, scaleY: SHRINK }));
    children[`spoke ${i}`] = Spoke(Transform({ rotation }), Sprite({ tint: TINTS[depth] }));
  }
  return definePrefab(`Body ${depth}`, { parts, children });
}

const Sun = bodyAt(0);

export default defineGame({
  bounds: { minX: -500, minY: -500, maxX: 500, maxY: 500 },
  setup: (world) => void world.spawn(Sun()),
});
