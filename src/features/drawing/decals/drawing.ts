// The page's side. New stamps are painted into a sheet, a texture of the ground around the view. The ring is painted
// again in full only when the view leaves the sheet, so the sheet's size depends on the canvas and never on the map.
//
// What is painted cannot fade by itself. So a game whose decals fade has two sheets, which show the ground at two moments
// a short step apart, and the page blends between them.
import type { BufferImageSource, UniformGroup } from 'pixi.js';
import type { Views } from '../../../core/memory/regions.ts';
import type { Area, Drawer, DrawingHost, DrawingModule, Look, Offscreen, QuadMesh } from '../view/drawer.ts';
import { partOf } from '../view/frame-buffers.ts';
import { uploadRing } from '../view/frame-texture.ts';
import { QUAD_VERTEX, vec4Uniform } from '../view/glsl.ts';
import { RECORDS_PER_ROW, TEXEL_WORDS } from '../view/kernels/format.ts';
import type { Decal } from './kinds.ts';
import { CLOCK, EPOCH, FADE_SHIFT, FIRST, NEXT, stampsMemory } from './memory.ts';

/** A sheet is this much larger than the view, and no larger than WebGL2 promises. */
const SHEET_SCALE = 1.4;
const MAX_SIDE = 2048;
/** A sheet is painted again once the view has zoomed in by this much. */
const MAX_STRETCH = 1.25;
const STEPS_IN_A_FADE = 4;
const MIN_STEP_SECONDS = 0.25;

const FADING_VERTEX = `
uniform float uTick;
void restyle(inout Quad quad) {
  if (quad.pose.z != 0u) quad.alpha = clamp((float(quad.pose.z) - uTick) / float(quad.pose.w >> ${FADE_SHIFT}), 0.0, 1.0);
  quad.pose.z = 0u;
}`;

const GROUND_VERTEX = `${QUAD_VERTEX}
uniform vec4 uSheet; // Its middle and its size.
out vec2 vPoint;
flat out vec4 vColour;
void main() {
  vPoint = cornerOfQuad();
  vColour = uColor * uWorldColorAlpha;
  gl_Position = clipOf(uSheet.xy + (vPoint - 0.5) * uSheet.zw);
}`;

const groundFragment = (fades: boolean): string => `
uniform sampler2D uEarlier;
uniform sampler2D uLater;
uniform float uBlend;
in vec2 vPoint;
flat in vec4 vColour;
out vec4 fragColour;
void main() {
  fragColour = texture(uEarlier, vPoint);
  ${fades ? 'fragColour = mix(fragColour, texture(uLater, vPoint), uBlend);' : ''}
  fragColour *= vColour;
}`;

interface Sheet {
  readonly target: Offscreen;
  /** Which step of the clock it shows. NaN if it has to be painted anew. */
  step: number;
  /** The number of the first stamp that it lacks. */
  next: number;
}

class DecalDrawer implements Drawer {
  private readonly memory: Views<typeof stampsMemory>;
  private readonly records: { poses: BufferImageSource; looks: BufferImageSource };
  private readonly ringSize: number;
  private readonly sheets: Sheet[];
  private readonly stepTicks: number;
  private readonly fading: UniformGroup;
  private readonly blending: UniformGroup;
  private stamps: ReturnType<DrawingHost['createSprites']> | undefined;
  private ground: QuadMesh | undefined;
  /** What the sheets cover, and the size of their texels. */
  private area: Area & { pixel: number } = { x: 0, y: 0, width: 0, height: 0, pixel: 0 };
  private uploaded = 0;
  private epoch = 0;

  constructor(
    private readonly host: DrawingHost,
    private readonly decals: readonly Decal[],
    private readonly zIndex: number,
  ) {
    const { pixi, heap, tickRate } = host;
    this.memory = heap.get(stampsMemory);
    this.ringSize = this.memory.poses.length / TEXEL_WORDS;
    const shape = { width: RECORDS_PER_ROW, height: this.ringSize / RECORDS_PER_ROW, scaleMode: 'nearest' } as const;
    const textureOf = (resource: Uint32Array): BufferImageSource => new pixi.BufferImageSource({ resource, ...shape });
    this.records = { poses: textureOf(this.memory.poses), looks: textureOf(this.memory.looks) };
    const shortestFade = Math.min(...decals.map(({ fade }) => fade));
    this.stepTicks = Math.max(shortestFade / STEPS_IN_A_FADE, MIN_STEP_SECONDS) * tickRate;
    const length = shortestFade === Infinity ? 1 : 2;
    this.sheets = Array.from({ length }, () => ({ target: host.createOffscreen(), step: NaN, next: 0 }));
    this.fading = new pixi.UniformGroup({ uTick: { value: 0, type: 'f32' } });
    this.blending = new pixi.UniformGroup({ uSheet: vec4Uniform(), uBlend: { value: 0, type: 'f32' } });
  }

  rebuild(): void {
    const { host, sheets } = this;
    this.destroyMeshes();
    this.stamps = host.createSprites(
      this.records,
      this.decals.flatMap(({ frame }) => frame ?? []),
      {
        vertex: FADING_VERTEX,
        fragment: 'vec4 recolour(vec4 texel) { return texel; }',
        resources: { fading: this.fading },
      },
    );
    const resources = { blending: this.blending, uEarlier: sheets[0].target.source, uLater: sheets[0].target.source };
    this.ground = host.createMesh(GROUND_VERTEX, groundFragment(sheets.length > 1), resources);
    this.ground.geometry.count = 1;
    this.ground.visible = false;
    host.place([{ container: this.ground, zIndex: this.zIndex }]);
    this.discardSheets();
  }

  update(look: Look): void {
    const header = partOf(this.memory.headers, look.frameIndex);
    const [first, next] = [header[FIRST], header[NEXT]];
    const { sheets, ground, blending } = this;
    if (!ground) return;
    ground.visible = next > first;
    if (!ground.visible || header[EPOCH] !== this.epoch) this.discardSheets();
    this.epoch = header[EPOCH];
    if (!ground.visible) return;

    for (const texture of Object.values(this.records)) {
      uploadRing(texture, this.ringSize, Math.max(this.uploaded, first), next);
    }
    this.uploaded = next;
    this.cover(look);
    const steps = header[CLOCK] / this.stepTicks;
    const step = Math.floor(steps);
    if (sheets[1]?.step === step) sheets.reverse();
    sheets.forEach((sheet, i) => this.paint(sheet, step + i, first, next, look));

    const { x, y, width, height } = this.area;
    (blending.uniforms.uSheet as Float32Array).set([x, y, width, height]);
    blending.uniforms.uBlend = steps - step;
    blending.update();
    Object.assign(ground.shader!.resources, {
      uEarlier: sheets[0].target.source,
      uLater: sheets.at(-1)!.target.source,
    });
  }

  /** Moves the sheets, if they no longer cover the view or are too coarse for it. */
  private cover(look: Look): void {
    const { area } = this;
    const pixel = Math.max(look.pixel, (Math.max(look.width, look.height) * SHEET_SCALE) / (MAX_SIDE - 2));
    const isInside =
      2 * Math.abs(look.x - area.x) + look.width <= area.width &&
      2 * Math.abs(look.y - area.y) + look.height <= area.height;
    if (isInside && area.pixel <= pixel * MAX_STRETCH) return;
    // The texels keep their places in the world, so the marks do not shimmer when the sheets move.
    const [x, y] = [look.x, look.y].map((middle) => Math.round(middle / pixel) * pixel);
    const [across, down] = [look.width, look.height].map((side) => 2 * Math.ceil((side * SHEET_SCALE) / pixel / 2));
    this.area = { x, y, width: across * pixel, height: down * pixel, pixel };
    for (const { target } of this.sheets) target.resize(across, down);
    this.discardSheets();
  }

  /** Brings a sheet up to date with the stamps, as they are at this step of the clock. */
  private paint(sheet: Sheet, step: number, first: number, next: number, look: Look): void {
    const { stamps, fading, ringSize, area } = this;
    let isBlank = sheet.step !== step;
    fading.uniforms.uTick = step === 0 ? 0 : step * this.stepTicks;
    fading.update();
    for (let from = isBlank ? first : Math.max(sheet.next, first); from < next; isBlank = false) {
      const count = Math.min(next - from, ringSize - (from % ringSize));
      stamps!.show(from % ringSize, count, { ...look, ...area, rewind: 0 });
      sheet.target.draw(stamps!.mesh, area, isBlank);
      from += count;
    }
    [sheet.step, sheet.next] = [step, next];
  }

  private discardSheets(): void {
    for (const sheet of this.sheets) sheet.step = NaN;
  }

  private destroyMeshes(): void {
    for (const mesh of [this.stamps?.mesh, this.ground]) if (mesh) this.host.destroyMesh(mesh);
    this.stamps = this.ground = undefined;
  }

  dispose(): void {
    this.destroyMeshes();
    for (const each of [...Object.values(this.records), ...this.sheets.map(({ target }) => target)]) each.destroy();
  }
}

export function drawingOf(decals: readonly Decal[], zIndex: number): DrawingModule {
  return { createDrawer: (host) => new DecalDrawer(host, decals, zIndex) };
}
