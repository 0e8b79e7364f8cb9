// The shaders of a map. There are three ways to cover the view:
// - `sheet`: one quad, in which each pixel looks up its own cell. It costs the same at any zoom and has no edges to
//   leave a seam, so it draws every layer whose tiles fill their cells, and walls and image layers too.
// - `cells`: a quad for each cell in view, for tiles that overlap.
// - `list`: a quad for each record of a list, for scenery and loose tiles.
import type { BufferImageSource } from 'pixi.js';
import type { PixiKit } from '../../../drawing/view/drawer.ts';
import { QUAD_VERTEX } from '../../../drawing/view/glsl.ts';
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_MASK } from '../level.ts';
import { STAMP_CELLS } from '../memory.ts';

export const SIZINGS = ['own', 'stretch', 'fit'];
/** Tiles and lists have records of two texels. */
export const RECORD_FLOATS = 8;
const RECORDS_PER_ROW = 512;
/** A list keeps a tile's flips in a float, shifted down by this. */
export const FLIP_SHIFT = 28;

export function recordTexture(pixi: PixiKit, count: number): BufferImageSource {
  const height = Math.ceil(count / RECORDS_PER_ROW);
  const resource = new Float32Array(height * RECORDS_PER_ROW * RECORD_FLOATS);
  const options = { scaleMode: 'nearest', alphaMode: 'no-premultiply-alpha' } as const;
  return new pixi.BufferImageSource({ resource, width: 2 * RECORDS_PER_ROW, height, ...options });
}

const COMMON = `
uniform highp usampler2D uCells;
uniform highp sampler2D uTiles;
uniform vec4 uGrid; // Where cell 0, 0 starts, and a cell's size.
uniform vec4 uWindow; // The first column and line in view, and how many of each.
uniform vec4 uSize; // The layer's width and height, the count of tiles, and which way y is down.

vec4 record(highp sampler2D records, int index, int texel) {
  return texelFetch(records, ivec2(index % ${RECORDS_PER_ROW} * 2 + texel, index / ${RECORDS_PER_ROW}), 0);
}

// A texel has four words, each of which has this many cells.
uint cellAt(ivec2 cell, int perWord) {
  int index = cell.y * int(uSize.x) + cell.x;
  int word = index % ${STAMP_CELLS} / perWord;
  uint cells = texelFetch(uCells, ivec2(word / 4, index / ${STAMP_CELLS}), 0)[word % 4];
  return perWord == 1 ? cells : (cells >> uint(index % 4 * 8)) & 255u;
}

int entryOf(uint tile) {
  int entry = int(tile & ${TILE_MASK}u);
  return entry < int(uSize.z) ? entry : 0;
}

// From a point of a drawn tile to the point of its picture, both from 0 to 1.
vec2 unflip(vec2 point, uint tile) {
  bvec2 flips = bvec2((tile & ${FLIP_X}u) != 0u, ((tile & ${FLIP_Y}u) != 0u) != (uSize.w < 0.0));
  point = mix(point, 1.0 - point, flips);
  return (tile & ${FLIP_DIAGONAL}u) != 0u ? point.yx : point;
}`;

const VERTEX = `${QUAD_VERTEX}${COMMON}
out vec2 vPoint;
flat out vec4 vColor;
flat out vec4 vCrop;

void emit(vec2 position, float opacity) {
  vColor = uColor * uWorldColorAlpha * opacity;
  gl_Position = clipOf(position);
}`;

const FRAGMENT = `${COMMON}
uniform sampler2D uPicture;
in vec2 vPoint;
flat in vec4 vColor;
flat in vec4 vCrop;
out vec4 fragColor;

// Staying half a texel inside keeps the neighbours in the atlas out.
vec4 texelOf(vec4 crop, vec2 at) {
  return textureLod(uPicture, (crop.xy + clamp(at, vec2(0.5), crop.zw - 0.5)) / vec2(textureSize(uPicture, 0)), 0.0);
}

// Where a pixel covers several texels, four samples keep it from shimmering.
vec4 shade(vec4 crop, vec2 point, vec2 pixel) {
  vec2 at = point * crop.zw;
  vec2 reach = pixel * crop.zw / 4.0;
  if (min(reach.x, reach.y) < 0.3) return texelOf(crop, at);
  vec2 across = vec2(reach.x, -reach.y);
  return (texelOf(crop, at - reach) + texelOf(crop, at + reach) + texelOf(crop, at - across) + texelOf(crop, at + across)) / 4.0;
}`;

const QUAD_FRAGMENT = `${FRAGMENT}
void main() {
  fragColor = shade(vCrop, vPoint, vec2(length(vec2(dFdx(vPoint.x), dFdy(vPoint.x))), length(vec2(dFdx(vPoint.y), dFdy(vPoint.y))))) * vColor;
}`;

export type Program = readonly [vertex: string, fragment: string];

/** `color` is GLSL that has the pixel's `cell`, its `point` in that, and the size of a `pixel`. */
const sheet = (color: string, uniforms = ''): Program => [
  `${VERTEX}
void main() {
  vPoint = cornerOfQuad() * uWindow.zw;
  vCrop = vec4(0.0);
  emit(uGrid.xy + (uWindow.xy + vPoint) * uGrid.zw, 1.0);
}`,
  `${FRAGMENT}${uniforms}
vec4 colorOf(ivec2 cell, vec2 point, vec2 pixel) {${color}
}

void main() {
  vec2 whole = clamp(floor(vPoint), vec2(0.0), uWindow.zw - 1.0);
  fragColor = colorOf(ivec2(uWindow.xy + whole), vPoint - whole, fwidth(vPoint)) * vColor;
}`,
];

export const WALL_SHEET = sheet(`
  return vec4(float(cellAt(cell, 4)));`);

export const TILE_SHEET = sheet(`
  uint tile = cellAt(cell, 1);
  if (tile == 0u) return vec4(0.0);
  vec4 crop = record(uTiles, entryOf(tile), 0);
  return crop.z == 0.0 ? vec4(0.0) : shade(crop, unflip(point, tile), pixel);`);

export const IMAGE_SHEET = sheet(`\n  return shade(uCrop, unflip(point, 0u), pixel);`, '\nuniform vec4 uCrop;');

export const CELL_QUADS: Program = [
  `${VERTEX}
uniform vec4 uOrder; // Whether columns and lines go backwards, and whether the map is isometric.
uniform vec2 uAnchor;

void main() {
  int quad = gl_VertexID / 6;
  ivec2 count = ivec2(uWindow.zw);
  ivec2 place = ivec2(quad % count.x, quad / count.x);
  ivec2 cell = ivec2(uWindow.xy) + place + ivec2(uOrder.xy) * (count - 1 - 2 * place);
  vec2 box = vec2(cell);
  if (uOrder.z > 0.0) {
    // A line of the screen has the cells with one sum of x and y, and every other one starts half a cell along.
    int difference = 2 * cell.x + (cell.y & 1);
    box = vec2(difference - 1, cell.y) / 2.0;
    cell = ivec2(cell.y + difference, cell.y - difference) >> 1;
  }
  bool inside = all(greaterThanEqual(cell, ivec2(0))) && all(lessThan(cell, ivec2(uSize.xy)));
  uint tile = inside ? cellAt(cell, 1) : 0u;
  vCrop = record(uTiles, entryOf(tile), 0);
  vec4 more = record(uTiles, entryOf(tile), 1);

  vec2 scale = more.z == ${SIZINGS.indexOf('own')}.0 ? vec2(1.0) : uGrid.zw / vCrop.zw;
  if (more.z == ${SIZINGS.indexOf('fit')}.0) scale = vec2(min(scale.x, scale.y));
  vec2 size = (tile & ${FLIP_DIAGONAL}u) != 0u ? (vCrop.zw * scale).yx : vCrop.zw * scale;
  vec2 anchor = more.z == ${SIZINGS.indexOf('fit')}.0 ? vec2(0.5) : uAnchor;
  vec2 corner = cornerOfQuad();
  vPoint = unflip(corner, tile);
  // In cells, a corner that two tiles share is the same number for both, which leaves no seam.
  vec2 point = box + anchor + (corner - anchor) * (size / uGrid.zw) + more.xy * scale / uGrid.zw;
  emit(uGrid.xy + point * uGrid.zw, 1.0);
}`,
  QUAD_FRAGMENT,
];

export const LIST_QUADS: Program = [
  `${VERTEX}
uniform highp sampler2D uList;

void main() {
  vec4 box = record(uList, gl_VertexID / 6, 0); // Centre and size.
  vec4 look = record(uList, gl_VertexID / 6, 1); // Entry, flips, rotation and opacity.
  vCrop = record(uTiles, int(look.x), 0);
  vec2 corner = cornerOfQuad();
  vPoint = unflip(corner, uint(look.y) << ${FLIP_SHIFT});
  vec2 turn = look.z == 0.0 ? vec2(1.0, 0.0) : vec2(cos(look.z), sin(look.z));
  emit(uGrid.xy + box.xy + mat2(turn, -turn.y, turn.x) * ((corner - 0.5) * box.zw), look.w);
}`,
  QUAD_FRAGMENT,
];
