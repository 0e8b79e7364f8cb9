// The page's side: one quad over the map, in which each pixel blends the shades of the nine cells around it.
import type { Container, UniformGroup } from 'pixi.js';
import type { Views } from '../../../core/memory/regions.ts';
import { visionKernels } from '../../../generated/vision.ts';
import type { Drawer, DrawingHost, DrawingModule, QuadMesh } from '../../drawing/view/drawer.ts';
import { QUAD_VERTEX } from '../../drawing/view/glsl.ts';
import { PlaneTexture } from '../tilemap/drawing/plane-texture.ts';
import { HEIGHT, LEFT, SHADE_EXPLORED, SHADE_SEEN, STAMP_CELLS, WIDTH } from './kernels/format.ts';
import type { FogLook } from './look.ts';
import { fogMemory, stampCountOf, visionMemory } from './memory.ts';

const VERTEX = `${QUAD_VERTEX}
uniform vec4 uGrid; // Where cell 0, 0 starts, and a cell's size.
uniform vec2 uSize; // In cells.
out vec2 vPoint;
flat out vec4 vColor;

void main() {
  vPoint = cornerOfQuad() * uSize;
  vColor = uColor * uWorldColorAlpha;
  gl_Position = clipOf(uGrid.xy + vPoint * uGrid.zw);
}`;

const FRAGMENT = `
uniform highp usampler2D uShades;
uniform vec2 uSize;
uniform vec2 uAlphas; // Unexplored, and explored.
in vec2 vPoint;
flat in vec4 vColor;
out vec4 fragColor;

float alphaAt(ivec2 cell) {
  ivec2 size = ivec2(uSize);
  cell = clamp(cell, ivec2(0), size - 1);
  int index = cell.y * ((size.x + 63) & -64) + cell.x;
  uint four = texelFetch(uShades, ivec2(index % ${STAMP_CELLS} / 16, index / ${STAMP_CELLS}), 0)[index / 4 % 4];
  float shade = float((four >> uint(index % 4 * 8)) & 255u);
  float seen = max(shade - ${SHADE_EXPLORED}.0, 0.0) / ${SHADE_SEEN - SHADE_EXPLORED}.0;
  return mix(uAlphas.x, uAlphas.y, min(shade / ${SHADE_EXPLORED}.0, 1.0)) * (1.0 - seen);
}

// A quadratic B-spline, which unlike a linear blend shows no corners of cells.
vec3 weightsAt(float part) {
  return vec3(0.5 * (1.0 - part) * (1.0 - part), 0.5 + part * (1.0 - part), 0.5 * part * part);
}

void main() {
  ivec2 cell = ivec2(floor(vPoint));
  vec3 across = weightsAt(fract(vPoint.x));
  vec3 down = weightsAt(fract(vPoint.y));
  float alpha = 0.0;
  for (int y = 0; y < 3; y++) {
    for (int x = 0; x < 3; x++) alpha += across[x] * down[y] * alphaAt(cell + ivec2(x - 1, y - 1));
  }
  fragColor = vColor * alpha;
}`;

class FogDrawer implements Drawer {
  private readonly memory: Views<typeof fogMemory>;
  private readonly shape: Float32Array;
  private readonly uniforms: UniformGroup;
  private readonly container: Container;
  /** Made for the size of the present grid, once there is a viewer. */
  private shown: { texture: PlaneTexture; mesh: QuadMesh } | undefined;

  constructor(
    private readonly host: DrawingHost,
    private readonly look: Required<FogLook>,
  ) {
    this.memory = host.heap.get(fogMemory);
    this.shape = host.heap.get(visionMemory).shape;
    this.uniforms = new host.pixi.UniformGroup({
      uGrid: { value: this.shape.slice(LEFT), type: 'vec4<f32>' },
      uSize: { value: this.shape.slice(WIDTH, LEFT), type: 'vec2<f32>' },
      uAlphas: { value: Float32Array.of(look.unexploredAlpha, look.exploredAlpha), type: 'vec2<f32>' },
    });
    this.container = new host.pixi.Container();
    host.place([{ container: this.container, zIndex: look.zIndex }]);
  }

  update(): void {
    const { shape, uniforms } = this;
    const stamps = this.memory.viewer[0] > 0 ? stampCountOf(shape[WIDTH], shape[HEIGHT]) : 0;
    if (stamps !== (this.shown?.texture.source.height ?? 0)) this.resize(stamps);
    if (!this.shown) return;
    this.shown.texture.upload();
    uniforms.uniforms.uGrid = shape.slice(LEFT);
    uniforms.uniforms.uSize = shape.slice(WIDTH, LEFT);
    uniforms.update();
  }

  hides(x: number, y: number): boolean {
    return Boolean(this.host.heap.kernelsOf(visionKernels).hidesPoint(x, y));
  }

  dispose(): void {
    this.resize(0);
    this.container.destroy();
  }

  private resize(stampCount: number): void {
    const { host, shape, memory, shown } = this;
    if (shown) host.destroyMesh(shown.mesh);
    shown?.texture.source.destroy();
    this.shown = undefined;
    if (stampCount === 0) return;
    const plane = {
      width: shape[WIDTH],
      height: shape[HEIGHT],
      cells: memory.shades,
      stamps: memory.stamps.subarray(0, stampCount),
    };
    const texture = new PlaneTexture(host, plane);
    const mesh = host.createMesh(VERTEX, FRAGMENT, { fog: this.uniforms, uShades: texture.source }, { glows: true });
    mesh.geometry.count = 1;
    mesh.tint = this.look.tint;
    this.shown = { texture, mesh: this.container.addChild(mesh) };
  }
}

export function drawingOf(look: Required<FogLook>): DrawingModule {
  return { createDrawer: (host) => new FogDrawer(host, look) };
}
