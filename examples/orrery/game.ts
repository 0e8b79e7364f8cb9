// A prefab's children are spawned and linked with it, and a child's Transform is relative to its parent. So a body that
// only spins carries its moons around it, and they carry theirs. This game needs no system of its own.
import { cos, defineGame, definePrefab, sin, Sprite, Transform, Velocity, type Prefab } from 'shoal-engine';

const MOONS = 5;
const TINTS = [0xffb454, 0xff6ec7, 0x8f7bff, 0x3fa9f5, 0x45f0e0, 0xcfeef5];
const SHRINK = 0.38;

function bodyAt(depth: number): Prefab {
  const spin = (depth % 2 ? -0.25 : 0.15) * (depth + 1);
  const parts = [Transform(), Velocity({ spin }), Sprite({ width: 170, height: 170, round: true, tint: TINTS[depth] })];
  if (depth === TINTS.length - 1) return definePrefab('Speck', { parts });

  const Moon = bodyAt(depth + 1);
  const moons = Array.from({ length: MOONS }, (_, i) => {
    const angle = (2 * Math.PI * i) / MOONS;
    const orbit = Transform({ x: cos(angle) * 300, y: sin(angle) * 300, scaleX: SHRINK, scaleY: SHRINK });
    return [`moon ${i}`, Moon(orbit)];
  });
  return definePrefab(`Body ${depth}`, { parts, children: Object.fromEntries(moons) });
}

const Sun = bodyAt(0);

export default defineGame({
  bounds: { minX: -500, minY: -500, maxX: 500, maxY: 500 },
  setup: (world) => void world.spawn(Sun()),
});
