// The sprites' shaders. Six vertices read one record (see features/drawing/view/kernels/format.ts) by gl_VertexID, and
// move it back toward its previous pose by as much of the tick as has yet to be shown.
//
// A plugin's `Shading` and `Lighting` are compiled in only for a game that has them. All sprites then share that one
// program, so their order never costs a draw call.
import type { Lighting, Shading } from '../features/drawing/view/drawer.ts';
import { QUAD_VERTEX } from '../features/drawing/view/glsl.ts';
import * as format from '../features/drawing/view/kernels/format.ts';
import { CELLS_PER_ROW } from './cells.ts';

const { FIRST_PICTURE_CELL, TEXTURE_SLOTS, TILED_X, TILED_Y } = format;

const varyings = (direction: 'in' | 'out'): string => `
${direction} vec2 vPoint; // In the picture, or in what was not trimmed from it, from 0 to 1.
flat ${direction} vec4 vColour;
flat ${direction} int vKind; // A plain cell, or the first picture cell plus a slot.
flat ${direction} vec4 vEmpty; // A bar's other colour, which it has where vPoint.x is above 0.
#if SLOTS > 0
flat ${direction} vec4 vCorner;
flat ${direction} vec4 vAxes;
flat ${direction} vec4 vRepeat; // The period of vPoint on each axis or 0, whether to premultiply, and SILHOUETTE.
#endif
#if SHADED || LIT
${direction} vec2 vPlace; // In the layer's own units.
flat ${direction} int vStyle;
#endif
#if SHADED
flat ${direction} vec4 vKept; // What was not trimmed, as a corner and a size in the whole picture.
#endif`;

const vertex = (shading?: Shading): string => `${QUAD_VERTEX}
uniform highp usampler2D uPoses;
uniform highp usampler2D uLooks;
uniform highp sampler2D uCells;
uniform int uFirst;
uniform int uSources[${TEXTURE_SLOTS}];
uniform float uRewind;
uniform float uDown;
uniform float uPixel;
uniform vec4 uVisible;
${varyings('out')}

const float PI = 3.14159265359;

struct Quad {
  ivec2 texel; // Where its record is.
  uvec4 pose;
  vec2 size;
  float margin; // How far beyond the picture it is drawn.
  float alpha;
};
${shading?.vertex ?? ''}

// The slot of a texture in this draw call, or −1.
int slotOf(int source) {
#if MORE_TEXTURES_THAN_SLOTS
  for (int slot = 0; slot < ${TEXTURE_SLOTS}; slot++) if (uSources[slot] == source) return slot;
  return -1;
#else
  return source;
#endif
}

void main() {
  int index = uFirst + gl_VertexID / 6;
  vec2 corner = cornerOfQuad();
  ivec2 texel = ivec2(index % ${format.RECORDS_PER_ROW}, index / ${format.RECORDS_PER_ROW});
  uvec4 look = texelFetch(uLooks, texel, 0);
  Quad quad = Quad(texel, texelFetch(uPoses, texel, 0), uintBitsToFloat(look.xy), 0.0, 1.0);
#if SHADED
  restyle(quad);
#endif
  uvec4 pose = quad.pose;
  int style = int(look.w);
  int cell = style & ${format.CELL_MASK};
  bool isBar = cell == ${format.CELL_BAR};
  float fullness = float(look.w >> ${format.SKEW_SHIFT}) / ${format.BAR_STEPS}.0;
  if (isBar) {
    pose.w = 0u;
    style &= ${(1 << format.SKEW_SHIFT) - 1};
  }

  vec2 centre = uintBitsToFloat(pose.xy) - unpackHalf2x16(pose.z) * uRewind;
  int turn = int((pose.w - (pose.w >> 16)) << 16) >> 16; // The short way.
  float angle = (float(int(pose.w << 16) >> 16) - float(turn) * uRewind) * (PI / 32768.0);
  float angleOfY = angle + float(style >> ${format.SKEW_SHIFT}) * (PI / 2048.0);
  // A plain shape that is smaller than a pixel would flicker.
  vec2 size = cell < ${FIRST_PICTURE_CELL} ? max(abs(quad.size), uPixel) : quad.size;
  mat2 axes = mat2(size.x * vec2(cos(angle), sin(angle)), size.y * uDown * vec2(-sin(angleOfY), cos(angleOfY)));

  vec4 kept = vec4(0.0, 0.0, 1.0, 1.0);
  bvec2 tiled = bvec2(style & ${TILED_X}, style & ${TILED_Y});
  bool isShown = quad.alpha > 0.0 && (cell < ${FIRST_PICTURE_CELL} || SLOTS > 0);
  vKind = cell;
#if SLOTS > 0
  if (cell >= ${FIRST_PICTURE_CELL}) {
    texel = ivec2(cell % ${CELLS_PER_ROW} * 4, cell / ${CELLS_PER_ROW});
    kept = texelFetch(uCells, texel, 0);
    vCorner = texelFetch(uCells, texel + ivec2(1, 0), 0);
    vAxes = texelFetch(uCells, texel + ivec2(2, 0), 0);
    vec4 source = texelFetch(uCells, texel + ivec2(3, 0), 0);
    vRepeat = vec4(vec2(tiled) / kept.zw, source.y, bool(style & ${format.SILHOUETTE}));
    vKind = ${FIRST_PICTURE_CELL} + slotOf(int(source.x));
    isShown = isShown && vKind >= ${FIRST_PICTURE_CELL};
  }
#endif
  vec2 point = kept.xy + corner * kept.zw - 0.5;
#if SHADED
  point += (corner * 2.0 - 1.0) * quad.margin / abs(size);
  vKept = kept;
#endif
  if (any(tiled)) {
    // One quad covers the view and the fragments wrap, so there are no edges between tiles to leave a seam.
    mat2 back = inverse(axes);
    vec2 reach = abs(back[0]) * uVisible.z + abs(back[1]) * uVisible.w;
    point = mix(point, back * (uVisible.xy - centre) + reach * (corner * 2.02 - 1.01), tiled);
  }
  vPoint = (point + 0.5 - kept.xy) / kept.zw;

  vec4 colour = vec4((look.zzzz >> uvec4(16, 8, 0, 24)) & 255u) / 255.0;
  colour.a *= quad.alpha;
  // With premultiplied colours, light that covers nothing is added.
  vColour = vec4(colour.rgb * colour.a, (style & ${format.ADDITIVE}) == 0 ? colour.a : 0.0) * uColor * uWorldColorAlpha;
  vEmpty = vec4(vec3((quad.pose.www >> uvec3(16, 8, 0)) & 255u) / 255.0, 1.0) * colour.a * uColor * uWorldColorAlpha;
  // Any health at all fills a pixel.
  if (isBar) vPoint.x -= fullness > 0.0 ? max(fullness, uPixel / size.x) : -1.0;
  vec2 place = centre + axes * point;
#if SHADED || LIT
  vPlace = place;
  vStyle = style;
#endif
  gl_Position = isShown ? clipOf(place) : NOWHERE;
}`;

const fragment = (slots: number[], shading?: Shading, lighting?: Lighting): string => `
${slots.map((slot) => `uniform sampler2D uTexture${slot};`).join('\n')}
${varyings('in')}
out vec4 fragColour;

// How vPoint changes from one pixel to the next.
vec2 acrossX;
vec2 acrossY;
// How much of this fragment is exempt from the world's light, from 0 to 1.
float glow;

float plainCoverage(vec2 at) {
  vec2 pixel = sqrt(acrossX * acrossX + acrossY * acrossY);
  vec2 point = fract(at) - 0.5;
  // How many pixels inside the edge this is.
  vec2 insets = (0.5 - abs(at - 0.5)) / pixel;
  float inset = min(insets.x, insets.y);
  float coverage = 1.0;
  if ((vKind & 1) == 1) {
    inset = (0.5 - length(point)) / length(pixel * normalize(point + 1e-6));
    coverage = clamp(inset + 0.5 + 0.5 * max(pixel.x, pixel.y), 0.0, 1.0);
  }
  return vKind < ${format.CELL_BOX_OUTLINE} ? coverage : coverage * clamp(2.0 - inset, 0.0, 1.0);
}

#if SLOTS > 0
vec2 wrapped(vec2 at) {
  return mix(at, mod(at, vRepeat.xy), greaterThan(vRepeat.xy, vec2(0.0)));
}
#endif

// Where a point, which is measured as vPoint is, lies in its texture.
vec2 uvAt(vec2 at) {
#if SLOTS > 0
  // Staying half a texel inside keeps an atlas's neighbours out.
  if (vKind >= ${FIRST_PICTURE_CELL}) return vCorner.xy + mat2(vAxes) * clamp(wrapped(at), vCorner.zw, 1.0 - vCorner.zw);
#endif
  return at;
}

// The premultiplied colour at such a point.
vec4 texelAt(vec2 at) {
#if SLOTS > 0
  if (vKind >= ${FIRST_PICTURE_CELL}) {
    mat2 axes = mat2(vAxes);
    vec2 uv = uvAt(at);
    vec4 texel;
    switch (vKind - ${FIRST_PICTURE_CELL}) {
${slots.map((slot) => `      case ${slot}: texel = textureGrad(uTexture${slot}, uv, axes * acrossX, axes * acrossY); break;`).join('\n')}
    }
    texel.rgb *= mix(1.0, texel.a, vRepeat.z);
    bool isTrimmed = any(greaterThan(min(wrapped(at), vRepeat.xy), vec2(1.0001)));
    return isTrimmed ? vec4(0.0) : texel;
  }
#endif
  return vec4(vKind == ${format.CELL_BOX} || vKind == ${format.CELL_BAR} ? 1.0 : plainCoverage(at));
}

${lighting?.fragment ?? ''}
vec4 recolour(vec4 texel);

void main() {
  acrossX = dFdx(vPoint);
  acrossY = dFdy(vPoint);
  vec4 colour = texelAt(vPoint);
#if SHADED || LIT
  glow = float((vStyle & ${format.GLOWING | format.ADDITIVE}) != 0);
#endif
#if SHADED
  colour = recolour(colour);
#endif
#if SLOTS > 0
  if (vKind >= ${FIRST_PICTURE_CELL}) colour.rgb = mix(colour.rgb, colour.aaa, vRepeat.w);
#endif
  fragColour = vKind == ${format.CELL_BAR} && vPoint.x > 0.0 ? vEmpty : colour * vColour;
#if LIT
  fragColour = mix(lit(fragColour, vPlace), fragColour, glow);
#endif
}
${shading?.fragment ?? ''}`;

/** The shaders for a page that has this many textures. */
export function spriteShaders(
  textureCount: number,
  shading?: Shading,
  lighting?: Lighting,
): { vertex: string; fragment: string } {
  const slots = Array.from({ length: Math.min(textureCount, TEXTURE_SLOTS) }, (_, slot) => slot);
  const switches = {
    SLOTS: slots.length,
    MORE_TEXTURES_THAN_SLOTS: textureCount > TEXTURE_SLOTS,
    SHADED: shading !== undefined,
    LIT: lighting !== undefined,
  };
  const head = Object.entries(switches).map(([name, value]) => `#define ${name} ${Number(value)}\n`);
  return { vertex: head.join('') + vertex(shading), fragment: head.join('') + fragment(slots, shading, lighting) };
}
