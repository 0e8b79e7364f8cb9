// One effect's shaders, with its numbers as constants. Six vertices make a particle, and find their burst by gl_VertexID.
import { colour, float, QUAD_VERTEX, vector } from '../view/glsl.ts';
import type { Effect } from './effect.ts';
import { BURST_TEXELS, BURSTS_PER_ROW, CLOCK_STEPS, ringSize } from './memory.ts';

const between = ([min, max]: readonly number[]): string => `mix(${float(min)}, ${float(max)}, random())`;

/** An expression in `life` that passes through the stops evenly. */
function overLife([first, ...rest]: readonly string[]): string {
  const along = (i: number): string => `clamp(life * ${float(rest.length)} - ${float(i)}, 0.0, 1.0)`;
  return rest.reduce((before, stop, i) => `mix(${before}, ${stop}, ${along(i)})`, first);
}

/** `aspect` is the picture's height over its width. */
export const vertexShader = (effect: Effect, tickRate: number, aspect: number): string => `${QUAD_VERTEX}
uniform highp usampler2D uBursts;
uniform int uFirst;
uniform int uClock;
uniform float uDown;
uniform float uPixel;
out vec2 vPoint;
flat out vec4 vColour;

const float TURN = 6.28318530718;
uint seed;

uint scrambled(uint bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
  return bits ^ (bits >> 16);
}

float random() {
  seed += 0x9e3779b1u;
  return float(scrambled(seed) >> 8) / 16777216.0;
}

vec2 towards(float angle) {
  return vec2(cos(angle), sin(angle));
}

void main() {
  int particle = gl_VertexID / 6;
  int burst = (uFirst + particle / ${effect.count}) % ${ringSize(effect)};
  ivec2 texel = ivec2(burst % ${BURSTS_PER_ROW} * ${BURST_TEXELS}, burst / ${BURSTS_PER_ROW});
  vec4 start = uintBitsToFloat(texelFetch(uBursts, texel, 0));
  uvec4 more = texelFetch(uBursts, texel + ivec2(1, 0), 0);
  seed = scrambled(scrambled(scrambled(more.x) + uint(burst)) + uint(particle % ${effect.count}));

  float age = float(uClock - int(more.x)) / ${float(CLOCK_STEPS * tickRate)};
  float seconds = ${between(effect.seconds)};
  if (age < 0.0 || age >= seconds) {
    gl_Position = NOWHERE;
    return;
  }
  float life = age / seconds;
  float scale = uintBitsToFloat(more.z);
  float heading = uintBitsToFloat(more.y) + (random() - 0.5) * ${float(effect.spread)};
  vec2 velocity = start.zw + towards(heading) * scale * ${between(effect.speed)};
  vec2 origin = start.xy + towards(random() * TURN) * sqrt(random()) * scale * ${float(effect.radius)};

  // The exact path under linear drag. Where there is little of it, a series keeps the precision.
  float slowed = age * ${float(effect.drag)};
  float pulled = slowed < 0.1 ? 0.5 - slowed / 6.0 + slowed * slowed / 24.0 : (slowed - 1.0 + exp(-slowed)) / (slowed * slowed);
  float carried = slowed < 0.1 ? 1.0 - slowed * pulled : (1.0 - exp(-slowed)) / slowed;
  vec2 centre = origin + velocity * age * carried + ${vector(effect.gravity)} * age * age * pulled;

  // One that is smaller than a pixel would flicker, so it is drawn fainter instead.
  float size = scale * ${overLife(effect.size.map(float))};
  float drawnSize = max(size, uPixel);
  float alpha = min(${overLife(effect.alpha.map(float))}, 1.0) * (size * size) / (drawnSize * drawnSize);
  vec3 tint = ${overLife(effect.tint.map(colour))} * vec3((more.www >> uvec3(16, 8, 0)) & 255u) / 255.0;
  vColour = vec4(tint * alpha, ${effect.additive ? '0.0' : 'alpha'}) * uColor * uWorldColorAlpha;

  vPoint = cornerOfQuad();
  vec2 axis = towards(heading + age * ${between(effect.spin)}) * drawnSize;
  vec2 corner = axis * (vPoint.x - 0.5) + vec2(-axis.y, axis.x) * (vPoint.y - 0.5) * uDown * ${float(aspect)};
  gl_Position = clipOf(centre + corner);
}`;

const FRAGMENT_HEAD = 'in vec2 vPoint;\nflat in vec4 vColour;\nout vec4 fragColour;';

export const DISC_SHADER = `${FRAGMENT_HEAD}
void main() {
  float pixel = length(dFdx(vPoint));
  fragColour = vColour * clamp((0.5 - length(vPoint - 0.5)) / pixel + 0.5 + 0.5 * pixel, 0.0, 1.0);
}`;

/** `cell` is as the sprites' table has it; see `describeCell`. */
export const pictureShader = (cell: readonly number[]): string => `${FRAGMENT_HEAD}
uniform sampler2D uPicture;
void main() {
  vec4 kept = ${vector(cell.slice(0, 4))};
  vec4 corner = ${vector(cell.slice(4, 8))};
  vec2 point = (vPoint - kept.xy) / kept.zw;
  vec4 texel = texture(uPicture, corner.xy + mat2(${vector(cell.slice(8, 12))}) * clamp(point, corner.zw, 1.0 - corner.zw));
  texel.rgb *= mix(1.0, texel.a, ${float(cell[13])});
  fragColour = any(greaterThan(abs(point - 0.5), vec2(0.5001))) ? vec4(0.0) : texel * vColour;
}`;
