// The sea, the surf and the land, drawn at any zoom from the picture of heights that terrain.ts makes.
import { materials } from 'shoal-engine';

export const surfaces = materials({
  ground: {
    glsl: `
vec4 shade(vec4 texel, Sprite sprite) {
  vec2 at = sprite.place;
  float t = sprite.time;
  // Fine detail fades out as the view zooms away, where it would only flicker.
  float near = clamp(1.6 - fwidth(at.x) / 4.0, 0.0, 1.0);
  float broad = noise(at / 190.0) - 0.5;
  float fine = (noise(at / 17.0) - 0.5) * near;
  float land = texel.r + 0.035 * broad;
  float edge = fwidth(land) + 0.002;
  float shore = 0.75 + 0.022 * sin(t * 1.3 + 5.0 * broad) + 0.008 * fine;

  float ripple = abs(noise(at / 70.0 + vec2(0.25 * t, broad + 0.13 * t)) - 0.5);
  vec3 sea = mix(vec3(0.078, 0.314, 0.478), vec3(0.17, 0.62, 0.69), smoothstep(0.05, 0.55, land));
  sea = mix(sea, vec3(0.52, 0.84, 0.78), smoothstep(0.55, 0.75, land));
  sea += (1.0 - smoothstep(0.0, 0.05, ripple)) * near * (0.015 + 0.09 * land);
  float waves = smoothstep(0.8, 1.0, sin(land * 62.0 - t * 1.3 + 3.0 * fine)) * smoothstep(0.53, 0.72, land);
  sea = mix(sea, vec3(0.97), max(0.45 * waves, smoothstep(shore - 0.035, shore - 0.015, land)));

  vec3 ground = mix(vec3(0.73, 0.64, 0.46), vec3(0.9, 0.81, 0.6), smoothstep(0.78, 0.88, land)) + 0.035 * fine;
  vec3 grass = mix(vec3(0.36, 0.58, 0.28), vec3(0.48, 0.69, 0.33), broad + 0.5) + 0.04 * fine;
  ground = mix(ground, grass, smoothstep(0.47, 0.53, texel.g + 0.3 * broad + 0.3 * fine));
  vec2 slab = at / 32.0 + vec2(0.5 * floor(at.y / 32.0), 0.0);
  vec2 joint = abs(fract(slab) - 0.5);
  vec3 stone = vec3(0.73, 0.69, 0.6) + 0.1 * (noise(7.3 * floor(slab)) - 0.5);
  stone *= 1.0 - 0.28 * near * smoothstep(0.42, 0.49, max(joint.x, joint.y));
  ground = mix(ground, stone, smoothstep(0.48, 0.52, texel.b + 0.12 * fine));
  return vec4(mix(sea, ground, smoothstep(shore - edge, shore + edge, land)), 1.0);
}`,
  },
});
