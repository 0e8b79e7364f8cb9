// The materials' part of the sprites' shaders, and the way back from a compiler's message to the game's own line.
import { ShoalError } from '../../../core/errors.ts';
import { float } from '../view/glsl.ts';
import { TILED_X, TILED_Y } from '../view/kernels/format.ts';
import type { Definition, UniformValue } from './definitions.ts';

const varyings = (direction: 'in' | 'out'): string => `
flat ${direction} int vMaterial;
flat ${direction} vec4 vNumbers;
flat ${direction} vec3 vSize; // And the margin.`;

/** A shader that several materials use is compiled once, so its own functions are not defined twice. */
const distinctStages = (definitions: readonly Definition[]): string[] => [
  ...new Set(definitions.flatMap(({ stages }) => stages)),
];

/** A game's uniform is declared under this name, and renamed only in its own code, so it cannot clash with Shoal's. */
export const uniformName = (name: string): string => `uGame_${name}`;

function typeOf(value: UniformValue): string {
  return value === 'texture' ? 'sampler2D' : typeof value === 'number' ? 'float' : `vec${value.length}`;
}

export const vertexShader = (definitions: readonly Definition[]): string => `
uniform highp usampler2D uMaterials;
uniform highp usampler2D uNumbers;
${varyings('out')}

void restyle(inout Quad quad) {
  uvec2 numbers = texelFetch(uNumbers, quad.texel, 0).xy;
  vMaterial = int(texelFetch(uMaterials, quad.texel, 0).x);
  vNumbers = vec4(unpackHalf2x16(numbers.x), unpackHalf2x16(numbers.y));
${definitions.map(({ margin }, i) => (margin ? `  if (vMaterial == ${i + 1}) quad.margin = ${float(margin)};` : '')).join('\n')}
  vSize = vec3(abs(quad.size), quad.margin);
}`;

export function fragmentShader(
  definitions: readonly Definition[],
  uniforms: ReadonlyMap<string, UniformValue>,
): string {
  const stages = distinctStages(definitions);
  const callsOf = (definition: Definition): string =>
    definition.stages.map((stage) => `colour = shade${stages.indexOf(stage)}(colour, sprite);`).join(' ');
  return `
uniform float uTime;
${[...uniforms].map(([name, value]) => `uniform ${typeOf(value)} ${uniformName(name)};`).join('\n')}
${varyings('in')}

struct Sprite {
  vec2 point;
  vec2 uv;
  vec2 place;
  vec2 size;
  float time;
  float a;
  float b;
  float c;
  float d;
};

vec4 unpremultiplied(vec4 colour) {
  return vec4(colour.rgb / max(colour.a, 1e-6), colour.a);
}

bool isBeyondPicture(vec2 at) {
  vec2 bounded = vec2(!bool(vStyle & ${TILED_X}), !bool(vStyle & ${TILED_Y}));
  return any(greaterThan(abs(at - 0.5) * bounded, vec2(0.5)));
}

vec4 pictureAt(vec2 point) {
  vec2 at = (point - vKept.xy) / vKept.zw;
  return isBeyondPicture(at) ? vec4(0.0) : unpremultiplied(texelAt(at));
}

// Smooth value noise from 0 to 1, with a bump about every unit.
float noise(vec2 at) {
  uvec4 corners = uvec4(ivec2(floor(at)).xyxy + ivec4(0, 0, 1, 1));
  uvec4 hashes = corners.xzxz * 0x9e3779b1u + corners.yyww * 0x85ebca6bu;
  hashes = (hashes ^ (hashes >> 15)) * 0xc2b2ae35u;
  vec4 heights = vec4((hashes ^ (hashes >> 13)) & 0xffffu) / 65535.0;
  vec2 blend = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(heights.x, heights.y, blend.x), mix(heights.z, heights.w, blend.x), blend.y);
}

${stages.map((_, i) => `vec4 shade${i}(vec4 texel, Sprite sprite);`).join('\n')}

vec4 recolour(vec4 texel) {
  if (vMaterial == 0) return texel;
  vec2 point = vKept.xy + vPoint * vKept.zw;
  Sprite sprite = Sprite(point, uvAt(vPoint), vPlace, vSize.xy, uTime, vNumbers.x, vNumbers.y, vNumbers.z, vNumbers.w);
  vec4 colour = vSize.z > 0.0 && isBeyondPicture(vPoint) ? vec4(0.0) : unpremultiplied(texel);
  switch (vMaterial) {
${definitions.map((definition, i) => `    case ${i + 1}: ${callsOf(definition)} break;`).join('\n')}
  }
  colour = clamp(colour, 0.0, 1.0);
  return vec4(colour.rgb * colour.a, colour.a);
}

${[...uniforms.keys()].map((name) => `#define ${name} ${uniformName(name)}`).join('\n')}
${stages.map((stage, i) => `#define shade shade${i}\n#line 1 ${i + 1}\n${stage}\n#undef shade`).join('\n')}`;
}

/** `#line` has made the compiler say "ERROR: stage:line: what", with the stages counted from 1. */
export function compileError(definitions: readonly Definition[], log: string): ShoalError {
  const [, number, line, problem] = /ERROR: (\d+):(\d+): (.*)/.exec(log) ?? [];
  const stage = distinctStages(definitions)[Number(number) - 1];
  const owner = definitions.find(({ stages }) => stages.includes(stage));
  if (!owner) {
    const advice = 'Each must define "vec4 shade(vec4 texel, Sprite sprite)".';
    return new ShoalError('INVALID_DEFINITION', `the materials do not compile. ${advice}\n${log}`);
  }
  const which = owner.stages.length > 1 ? `shader ${owner.stages.indexOf(stage) + 1} of ` : '';
  const text = stage.split('\n')[Number(line) - 1]?.trim() ?? '';
  const detail = `${which}the material "${owner.name}" does not compile. Line ${line}: ${problem}\n  ${text}`;
  return new ShoalError('INVALID_DEFINITION', detail);
}
