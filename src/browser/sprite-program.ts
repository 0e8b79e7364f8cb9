// The shaders. There are no attributes: six vertices read one record (see features/drawing/view/kernels/format.ts) by
// gl_VertexID, and move it back toward its previous pose by as much of the tick as has yet to be shown.
import { GlProgram } from 'pixi.js';
import * as format from '../features/drawing/view/kernels/format.ts';
import { CELLS_PER_ROW } from './cells.ts';

const varyings = (direction: 'in' | 'out'): string => `
${direction} vec2 vPoint; // In the picture, or in what was not trimmed from it, from 0 to 1.
flat ${direction} vec4 vColour;
flat ${direction} int vKind; // A plain cell, or the first picture cell plus a slot.
#if SLOTS > 0
flat ${direction} vec4 vCorner;
flat ${direction} vec4 vAxes;
flat ${direction} vec4 vRepeat; // The period of vPoint on each axis or 0, whether to premultiply, and SILHOUETTE.
#endif`;

const VERTEX = `
uniform mat3 uProjectionMatrix;
uniform mat3 uWorldTransformMatrix;
uniform mat3 uTransformMatrix;
uniform vec4 uWorldColorAlpha;
uniform vec4 uColor;
uniform highp usampler2D uPoses;
uniform highp usampler2D uLooks;
uniform highp sampler2D uCells;
uniform int uFirst;
uniform float uRewind;
uniform float uDown;
uniform float uPixel;
uniform vec4 uVisible;
${varyings('out')}

const float PI = 3.14159265359;

void main() {
  int index = uFirst + gl_VertexID / 6;
  int vertex = gl_VertexID % 6;
  vec2 corner = vec2((0x16 >> vertex) & 1, (0x34 >> vertex) & 1);
  ivec2 texel = ivec2(index % ${format.RECORDS_PER_ROW}, index / ${format.RECORDS_PER_ROW});
  uvec4 pose = texelFetch(uPoses, texel, 0);
  uvec4 look = texelFetch(uLooks, texel, 0);
  int style = int(look.w);
  int cell = style & ${format.CELL_MASK};

  vec2 centre = uintBitsToFloat(pose.xy) - unpackHalf2x16(pose.z) * uRewind;
  int turn = int((pose.w - (pose.w >> 16)) << 16) >> 16; // The short way.
  float angle = (float(int(pose.w << 16) >> 16) - float(turn) * uRewind) * (PI / 32768.0);
  float angleOfY = angle + float(style >> ${format.SKEW_SHIFT}) * (PI / 2048.0);
  vec2 size = uintBitsToFloat(look.xy);
  // A plain shape that is smaller than a pixel would flicker.
  if (cell < ${format.FIRST_PICTURE_CELL}) size = max(abs(size), uPixel);
  mat2 axes = mat2(size.x * vec2(cos(angle), sin(angle)), size.y * uDown * vec2(-sin(angleOfY), cos(angleOfY)));

  vec4 kept = vec4(0.0, 0.0, 1.0, 1.0);
  bvec2 tiled = bvec2(style & ${format.TILED_X}, style & ${format.TILED_Y});
  vKind = cell;
#if SLOTS > 0
  if (cell >= ${format.FIRST_PICTURE_CELL}) {
    texel = ivec2(cell % ${CELLS_PER_ROW} * 4, cell / ${CELLS_PER_ROW});
    kept = texelFetch(uCells, texel, 0);
    vCorner = texelFetch(uCells, texel + ivec2(1, 0), 0);
    vAxes = texelFetch(uCells, texel + ivec2(2, 0), 0);
    vec4 source = texelFetch(uCells, texel + ivec2(3, 0), 0);
    vRepeat = vec4(vec2(tiled) / kept.zw, source.y, bool(style & ${format.SILHOUETTE}));
    vKind = ${format.FIRST_PICTURE_CELL} + int(source.x) + ((style >> ${format.SLOT_SHIFT}) & 15);
  }
#endif
  vec2 point = kept.xy + corner * kept.zw - 0.5;
  if (any(tiled)) {
    // One quad covers the view and the fragments wrap, so there are no edges between tiles to leave a seam.
    mat2 back = inverse(axes);
    vec2 reach = abs(back[0]) * uVisible.z + abs(back[1]) * uVisible.w;
    point = mix(point, back * (uVisible.xy - centre) + reach * (corner * 2.02 - 1.01), tiled);
  }
  vPoint = (point + 0.5 - kept.xy) / kept.zw;

  vec4 colour = vec4((look.zzzz >> uvec4(16, 8, 0, 24)) & 255u) / 255.0;
  // With premultiplied colours, light that covers nothing is added.
  vColour = vec4(colour.rgb * colour.a, (style & ${format.ADDITIVE}) == 0 ? colour.a : 0.0) * uColor * uWorldColorAlpha;
  mat3 toClip = uProjectionMatrix * uWorldTransformMatrix * uTransformMatrix;
  gl_Position = vec4((toClip * vec3(centre + axes * point, 1.0)).xy, 0.0, 1.0);
}`;

const fragment = (slots: number[]): string => `
${slots.map((slot) => `uniform sampler2D uTexture${slot};`).join('\n')}
${varyings('in')}
out vec4 fragColour;

float plainCoverage(vec2 pixel) {
  vec2 point = fract(vPoint) - 0.5;
  // How many pixels inside the edge this is.
  vec2 insets = (0.5 - abs(vPoint - 0.5)) / pixel;
  float inset = min(insets.x, insets.y);
  float coverage = 1.0;
  if ((vKind & 1) == 1) {
    inset = (0.5 - length(point)) / length(pixel * normalize(point + 1e-6));
    coverage = clamp(inset + 0.5 + 0.5 * max(pixel.x, pixel.y), 0.0, 1.0);
  }
  return vKind < ${format.CELL_BOX_OUTLINE} ? coverage : coverage * clamp(2.0 - inset, 0.0, 1.0);
}

void main() {
  vec2 acrossX = dFdx(vPoint);
  vec2 acrossY = dFdy(vPoint);
#if SLOTS > 0
  if (vKind >= ${format.FIRST_PICTURE_CELL}) {
    vec2 point = mix(vPoint, mod(vPoint, vRepeat.xy), greaterThan(vRepeat.xy, vec2(0.0)));
    bool trimmed = any(greaterThan(min(point, vRepeat.xy), vec2(1.0001)));
    mat2 axes = mat2(vAxes);
    // Staying half a texel inside keeps an atlas's neighbours out.
    vec2 uv = vCorner.xy + axes * clamp(point, vCorner.zw, 1.0 - vCorner.zw);
    vec4 texel;
    switch (vKind - ${format.FIRST_PICTURE_CELL}) {
${slots.map((slot) => `      case ${slot}: texel = textureGrad(uTexture${slot}, uv, axes * acrossX, axes * acrossY); break;`).join('\n')}
    }
    texel.rgb = mix(texel.rgb * mix(1.0, texel.a, vRepeat.z), texel.aaa, vRepeat.w);
    fragColour = trimmed ? vec4(0.0) : texel * vColour;
    return;
  }
#endif
  fragColour = vKind == ${format.CELL_BOX} ? vColour : vColour * plainCoverage(sqrt(acrossX * acrossX + acrossY * acrossY));
}`;

/** The program for draw calls with this many textures. */
export function spriteProgram(slotCount: number): GlProgram {
  const head = `#version 300 es\nprecision highp float;\nprecision highp int;\n#define SLOTS ${slotCount}\n`;
  const slots = Array.from({ length: slotCount }, (_, slot) => slot);
  return GlProgram.from({
    name: 'shoal-sprites',
    vertex: head + VERTEX,
    fragment: head + fragment(slots),
    preferredFragmentPrecision: 'highp',
  });
}
