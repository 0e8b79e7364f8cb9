// What changes only the look of the battle: materials, marks on the ground, and particles.
import { decals, materials, outline, particles, teamColors } from 'shoal-engine';
import { TEAM_TINTS } from './pictures.ts';

/** The colour after the teams' is for a flag that nobody holds. */
export const NEUTRAL = TEAM_TINTS.length;

/** Grass, with a track from camp to camp and a ring in the middle. `a` is the ring's radius. */
const meadow = {
  glsl: `vec4 shade(vec4 texel, Sprite sprite) {
  vec2 at = sprite.place * vec2(1.0, 1.4);
  vec2 middle = (sprite.point - 0.5) * sprite.size;
  float broad = noise(at / 420.0), clumps = noise(at / 70.0), tufts = noise(at / 13.0);
  // Blades would shimmer from far away.
  float near = 1.0 - smoothstep(1.0, 3.0, fwidth(sprite.place.x));
  float blades = (noise(at / vec2(1.7, 6.0)) - 0.5) * near;
  vec3 grass = mix(vec3(0.27, 0.47, 0.2), vec3(0.6, 0.68, 0.29), 0.65 * broad + 0.25 * clumps + 0.1 * tufts);
  float flowers = step(0.9, noise(floor(at / 7.0))) * (1.0 - smoothstep(0.1, 0.2, length(fract(at / 7.0) - 0.5)));
  flowers *= smoothstep(0.55, 0.75, clumps) * near;
  grass = mix(grass * (1.0 + 0.16 * blades), vec3(1.0, 0.96, 0.72), flowers);

  float track = abs(middle.y - 70.0 * sin(middle.x / 260.0)) - 22.0;
  float ring = abs(length(middle) - sprite.a) - 9.0;
  float bare = min(min(track, ring), length(middle) - 50.0) + 22.0 * (clumps - 0.5) + 14.0 * (tufts - 0.5);
  vec3 earth = mix(vec3(0.62, 0.52, 0.33), vec3(0.76, 0.67, 0.45), tufts + 0.6 * blades);
  return vec4(mix(grass, earth, 0.9 * (1.0 - smoothstep(-5.0, 7.0, bare + 8.0 * blades))), 1.0);
}`,
};

/** `a` is the team. The page sets `b` for the soldiers that its player has selected. */
export const looks = materials({
  livery: [teamColors([...TEAM_TINTS, 0xf4ecd8]), outline({ tint: 0xffe23a, width: 0.9 })],
  meadow,
});

export const marks = decals({
  stain: { frame: 'stain', size: [14, 26], alpha: 0.45 },
  fallen0: { frame: 'fallen0', alpha: 0.8 },
  fallen1: { frame: 'fallen1', alpha: 0.8 },
  spent: { frame: 'spent', seconds: 40 },
});

export const fx = particles({
  sparks: { count: 4, seconds: 0.25, speed: [30, 80], size: [2.2, 0.5], tint: [0xffffff, 0xffb030], additive: true },
  dust: { count: 2, seconds: [0.7, 1.3], speed: [4, 14], radius: 4, size: [6, 20], tint: 0xe6d6a8, alpha: [0.22, 0] },
});
