// The light map is the sum of the lights, at half their strength so that it can hold twice daylight. Two passes before it
// make the shadows:
// 1. The map's walls and the casters are painted into the obstacle map, which covers the view and the lights.
// 2. Each light has a line of the shadow map, with a texel for each direction. It walks a ray over the obstacle map, and
//    notes up to four stretches of that ray which are dark. A light below the walls' tops needs only one.
// Sampling neighbouring directions then gives a penumbra, which widens with the distance from the wall as a real one does.
import { STAMP_CELLS } from '../../terrain/tilemap/memory.ts';
import { float, QUAD_VERTEX } from '../view/glsl.ts';
import { RECORD_TEXELS, RECORDS_PER_ROW } from './kernels/format.ts';

export type Program = [vertex: string, fragment: string];

export const MAX_RAYS = 1024;
export const LINES_PER_ROW = 2;
const MIN_RAYS = 32;
const MAX_PENUMBRA_SAMPLES = 20;

export const LIGHTING = `
uniform sampler2D uLightMap;
uniform vec4 uLightArea; // Its corner, and the inverse of its size.
uniform vec4 uAmbient; // And the haze.

vec4 lit(vec4 colour, vec2 place) {
  vec3 light = 2.0 * textureLod(uLightMap, (place - uLightArea.xy) * uLightArea.zw, 0.0).rgb;
  return vec4(colour.rgb * (uAmbient.rgb + light) + light * (uAmbient.a * colour.a), colour.a);
}`;

const RECORD_VERTEX = `${QUAD_VERTEX}
uniform highp usampler2D uRecords;
uniform float uRewind;
uniform float uLightTexel; // In world units.
uniform float uObstacleTexel; // 0 in a frame with no obstacles.

uvec4 recordTexel(int texel) {
  int index = gl_VertexID / 6;
  return texelFetch(uRecords, ivec2(index % ${RECORDS_PER_ROW} * ${RECORD_TEXELS} + texel, index / ${RECORDS_PER_ROW}), 0);
}

// The place and the angle, at this moment.
vec3 poseOfRecord() {
  return uintBitsToFloat(recordTexel(0).xyz) - uintBitsToFloat(recordTexel(1).xyz) * uRewind;
}

vec2 turned(vec2 point, float angle) {
  return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}`;

// The obstacle map has how much of each texel is covered, so its edges are finer than its texels.

export const WALLS_PROGRAM: Program = [
  `${QUAD_VERTEX}
uniform vec4 uGrid; // Its corner, and the size of a cell.
uniform vec4 uGridSize;
out vec2 vCell;
void main() {
  vCell = cornerOfQuad() * uGridSize.xy;
  gl_Position = clipOf(uGrid.xy + vCell * uGrid.zw);
}`,
  `
uniform highp usampler2D uWalls;
uniform vec4 uGridSize;
in vec2 vCell;
out vec4 fragColour;

float wallAt(vec2 point) {
  ivec2 cell = ivec2(clamp(point, vec2(0.0), uGridSize.xy - 1.0));
  int index = cell.y * int(uGridSize.x) + cell.x;
  uvec4 sixteen = texelFetch(uWalls, ivec2(index % ${STAMP_CELLS} / 16, index / ${STAMP_CELLS}), 0);
  return float(((sixteen[index / 4 % 4] >> uint(index % 4 * 8)) & 255u) != 0u);
}

void main() {
  vec2 size = fwidth(vCell);
  vec2 low = vCell - size / 2.0;
  vec2 high = vCell + size / 2.0;
  vec2 shares = clamp(fract(high) / size, 0.0, 1.0);
  float top = mix(wallAt(low), wallAt(vec2(high.x, low.y)), shares.x);
  fragColour = vec4(mix(top, mix(wallAt(vec2(low.x, high.y)), wallAt(high), shares.x), shares.y));
}`,
];

export const CASTERS_PROGRAM: Program = [
  `${RECORD_VERTEX}
out vec2 vPoint; // From its middle, in texels.
flat out vec3 vShape; // Half its size in texels, and whether it is round.
void main() {
  vec3 pose = poseOfRecord();
  vec3 shape = uintBitsToFloat(recordTexel(2).xyz);
  vShape = vec3(max(shape.xy / uObstacleTexel, 1.5) / 2.0, shape.z);
  vPoint = (2.0 * cornerOfQuad() - 1.0) * (vShape.xy + 1.0);
  gl_Position = clipOf(pose.xy + turned(vPoint * uObstacleTexel, pose.z));
}`,
  `
in vec2 vPoint;
flat in vec3 vShape;
out vec4 fragColour;
void main() {
  float radius = vShape.z * min(vShape.x, vShape.y);
  vec2 beyond = abs(vPoint) - vShape.xy + radius;
  float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
  // An alpha of 0 adds it, so two casters that touch leave no crack.
  fragColour = vec4(vec3(clamp(0.5 - outside, 0.0, 1.0)), 0.0);
}`,
];

const lightVaryings = (direction: 'in' | 'out'): string => `
flat ${direction} vec4 vLight; // Its place, its radius and its falloff.
flat ${direction} vec4 vCone; // Its angle, half its width, its softness or −1, and its number of rays.
flat ${direction} float vHeight;
flat ${direction} ivec2 vLine; // Where its rays start in the shadow map.`;

const LIGHT_VERTEX = `${RECORD_VERTEX}
${lightVaryings('out')}

// Sets the varyings for this quad's light, and returns its colour.
vec3 readLight() {
  vec3 pose = poseOfRecord();
  uvec4 look = recordTexel(2);
  vec3 cone = uintBitsToFloat(recordTexel(3).xyz);
  vLight = vec4(pose.xy, uintBitsToFloat(look.zw));
  // A ray for each texel of the light map, at half the radius.
  float rays = clamp(ceil(cone.x * vLight.z / uLightTexel), ${float(MIN_RAYS)}, ${float(MAX_RAYS)});
  vCone = vec4(pose.z, cone.x, uObstacleTexel > 0.0 ? cone.y : -1.0, rays);
  vHeight = cone.z;
  vLine = ivec2(gl_VertexID / 6 % ${LINES_PER_ROW} * ${MAX_RAYS}, gl_VertexID / 6 / ${LINES_PER_ROW});
  return vec3((look.xxx >> uvec3(16, 8, 0)) & 255u) / 255.0 * uintBitsToFloat(look.y);
}`;

const OBSTACLES = `
uniform sampler2D uObstacles;
uniform vec4 uObstacleArea; // Its corner, and the inverse of its size.
uniform float uObstacleTexel;
uniform float uWallDepth;
${lightVaryings('in')}

vec2 obstaclePoint(vec2 place) {
  return (place - uObstacleArea.xy) * uObstacleArea.zw;
}

float obstacleAt(vec2 point) {
  return textureLod(uObstacles, point, 0.0).r;
}`;

/** A word of the shadow map is a dark stretch: its start and its end, in 65,535ths of the radius. */
export const RAYS_PROGRAM: Program = [
  `${LIGHT_VERTEX}
out float vAcross; // From −1 to 1 across the cone.
void main() {
  readLight();
  vec2 corner = cornerOfQuad();
  vAcross = 2.0 * corner.x - 1.0;
  gl_Position = vCone.z < 0.0 ? NOWHERE : clipOf(vec2(vLine) + corner * vec2(vCone.w, 1.0));
}`,
  `${OBSTACLES}
in float vAcross;
out uvec4 stretches;

void main() {
  float angle = vCone.x + vAcross * vCone.y;
  vec2 from = obstaclePoint(vLight.xy);
  vec2 along = vec2(cos(angle), sin(angle)) * uObstacleArea.zw;
  // A ray that has left the obstacle map never comes back into view.
  vec2 toEdges = abs(step(0.0, along) - from) / max(abs(along), 1e-20);
  int steps = int(min(min(min(toEdges.x, toEdges.y), vLight.z) / uObstacleTexel + 1.0, 4096.0));
  vec4 starts = vec4(vLight.z);
  vec4 ends = vec4(vLight.z);
  int count = 0;
  float before = obstacleAt(from);
  // A light that stands in a wall, such as a torch, shines out of it.
  bool isLeaving = before >= 0.5;
  for (int i = 1; i <= steps; i++) {
    float reached = float(i) * uObstacleTexel;
    float covered = obstacleAt(from + along * reached);
    float edge = reached - uObstacleTexel * (covered - 0.5) / (covered - before);
    bool enters = before < 0.5 && covered >= 0.5;
    bool leaves = before >= 0.5 && covered < 0.5 && !isLeaving;
    isLeaving = isLeaving && covered >= 0.5;
    before = covered;
    if (vHeight <= 1.0) {
      if (enters) starts.x = edge + uWallDepth;
      if (leaves) starts.x = min(starts.x, edge);
      if (reached >= starts.x) break;
    } else if (enters) {
      // It joins the stretch before if it starts within that, or if there is no room for another.
      if (count == 0 || (count < 4 && edge > ends[count - 1])) starts[count++] = edge;
      ends[count - 1] = vLight.z;
    } else if (leaves) {
      ends[count - 1] = edge * vHeight / (vHeight - 1.0);
    }
  }
  stretches = uvec4(min(starts / vLight.z, 1.0) * 65535.0) << 16 | uvec4(min(ends / vLight.z, 1.0) * 65535.0);
}`,
];

export const SHINE_PROGRAM: Program = [
  `${LIGHT_VERTEX}
flat out vec3 vColour;
out vec2 vOffset; // From the light, in radii. Its x runs along the middle of the cone.
out vec2 vPlace;
void main() {
  vColour = readLight();
  vec2 low = vec2(min(cos(vCone.y), 0.0), -sin(min(vCone.y, 1.5707963)));
  vOffset = mix(low, vec2(1.0, -low.y), cornerOfQuad());
  vPlace = vLight.xy + turned(vOffset * vLight.z, vCone.x);
  gl_Position = clipOf(vPlace);
}`,
  `${OBSTACLES}
uniform highp usampler2D uShadows;
flat in vec3 vColour;
in vec2 vOffset;
in vec2 vPlace;
out vec4 fragColour;

bool isCone() {
  return vCone.y < 3.1415;
}

// How much light the ray in this direction has at a distance, and where the shadow starts that takes the rest.
vec2 rayAt(float angle, float away) {
  float share = angle / (2.0 * vCone.y) + 0.5;
  int ray = int(min((isCone() ? max(share, 0.0) : fract(share)) * vCone.w, vCone.w - 1.0));
  uvec4 stretches = texelFetch(uShadows, vLine + ivec2(ray, 0), 0);
  vec4 starts = vec4(stretches >> 16) / 65535.0;
  if (vHeight <= 1.0) {
    float fade = max(0.5 * uWallDepth, 1e-3) / vLight.z;
    return vec2(starts.x == 1.0 ? 1.0 : clamp((starts.x - away) / fade, 0.0, 1.0), starts.x);
  }
  vec4 ends = vec4(stretches & 65535u) / 65535.0;
  // A shadow that ends grows fainter over the last half of its length.
  vec4 fading = max(clamp((ends - away) * 2.0 * vHeight / ends, 0.0, 1.0), step(1.0, ends));
  vec4 dark = step(starts, vec4(away)) * fading;
  float darkest = max(max(dark.x, dark.y), max(dark.z, dark.w));
  return vec2(1.0 - darkest, darkest == dark.x ? starts.x : darkest == dark.y ? starts.y : darkest == dark.z ? starts.z : starts.w);
}

float visibility(float angle, float away) {
  float source = vCone.z / vLight.z;
  float betweenRays = 2.0 * vCone.y / vCone.w;
  // Neighbouring texels sample between each other's directions, which hides the steps.
  float jitter = fract(dot(floor(gl_FragCoord.xy), vec2(0.5, 0.25)) + 0.125);
  // Find how far away the walls are that could cast a penumbra here.
  float search = clamp(4.0 * source / away, betweenRays, 0.5);
  vec2 walls = vec2(0.0);
  for (int i = -2; i <= 2; i++) {
    vec2 ray = rayAt(angle + search * (float(i) - sign(float(i)) * jitter) / 2.0, away);
    walls += (1.0 - ray.x) * vec2(ray.y, 1.0);
  }
  if (walls.y == 0.0) return 1.0;

  float penumbra = clamp(source * (walls.y / max(walls.x, 1e-4) - 1.0 / away), betweenRays, search);
  float samples = min(ceil(2.0 * penumbra / betweenRays), ${float(MAX_PENUMBRA_SAMPLES)});
  float sum = 0.0;
  for (float i = 0.0; i < samples; i++) sum += rayAt(angle + penumbra * (2.0 * (i + jitter) / samples - 1.0), away).x;
  return smoothstep(0.0, samples, sum);
}

void main() {
  float away = max(length(vOffset), 1e-6);
  if (away >= 1.0) discard;
  float angle = atan(vOffset.y, vOffset.x + 1e-9);
  float strength = pow(1.0 - away, vLight.w);
  // The outer part of a cone is a soft edge.
  if (isCone()) strength *= 1.0 - smoothstep(0.6, 1.0, abs(angle) / vCone.y);
  if (vCone.z >= 0.0) {
    float onTop = vHeight > 1.0 ? min(2.0 * obstacleAt(obstaclePoint(vPlace)), 1.0) : 0.0;
    strength *= max(visibility(angle, away), onTop);
  }
  // An alpha of 0 adds it to the other lights.
  fragColour = vec4(0.5 * vColour * strength, 0.0);
}`,
];
