// The page's side: before each render it uploads the frame's lights and draws the light map. That is one draw call, and
// up to three more for shadows, however many lights there are.
import type { Area, Drawer, DrawingHost, DrawingModule, Look, Offscreen } from '../view/drawer.ts';
import { partOf } from '../view/frame-buffers.ts';
import { FrameTexture } from '../view/frame-texture.ts';
import { vec4Uniform } from '../view/glsl.ts';
import { RECORD_TEXELS, RECORDS_PER_ROW } from './kernels/format.ts';
import { AMBIENT, CASTER_COUNT, GRID_SIZE, LIGHT_COUNT, lightingMemory, SOURCES } from './memory.ts';
import { ObstacleMap } from './obstacle-map.ts';
import { LIGHTING, LINES_PER_ROW, MAX_RAYS, RAYS_PROGRAM, SHINE_PROGRAM } from './shaders.ts';

/** A texture's sides are multiples of this, so that it is seldom resized. */
const SIDE_STEP = 32;
/** What WebGL2 promises, less what `cover` adds. */
const MAX_SIDE = 2048 - SIDE_STEP;
const SHADOWS_WIDTH = MAX_RAYS * LINES_PER_ROW;

/**
 * Sizes a texture to cover the box from one corner to the other, and returns what it then covers. Its texels keep their
 * places in the world, so that edges do not crawl as the view pans. They are as fine as `texel` if that fits.
 */
function cover(target: Offscreen, low: number[], high: number[], texel: number): Area {
  while (Math.max(high[0] - low[0], high[1] - low[1]) / texel > MAX_SIDE) texel *= 2;
  const [left, top] = low.map((edge) => (Math.floor(edge / texel) - 1) * texel);
  const [across, down] = low.map((edge, axis) => Math.ceil(((high[axis] - edge) / texel + 3) / SIDE_STEP) * SIDE_STEP);
  target.resize(across, down);
  const [width, height] = [across * texel, down * texel];
  return { x: left + width / 2, y: top + height / 2, width, height };
}

const cornerAndScale = ({ x, y, width, height }: Area): number[] => [
  x - width / 2,
  y - height / 2,
  1 / width,
  1 / height,
];

function createDrawer(host: DrawingHost, wallDepth: number, resolution: number): Drawer {
  const { pixi, heap, renderer } = host;
  const memory = heap.get(lightingMemory);
  const shared = new pixi.UniformGroup({
    uRewind: { value: 0, type: 'f32' },
    uLightTexel: { value: 1, type: 'f32' },
    uObstacleTexel: { value: 0, type: 'f32' },
    uObstacleArea: vec4Uniform(),
    uWallDepth: { value: wallDepth, type: 'f32' },
  });
  const sampling = new pixi.UniformGroup({ uLightArea: vec4Uniform(), uAmbient: vec4Uniform() });
  const lights = new FrameTexture(pixi, partOf(memory.lights, 0), RECORDS_PER_ROW * RECORD_TEXELS);
  const obstacles = new ObstacleMap(host, partOf(memory.casters, 0), shared);
  const shadowMap = host.createOffscreen('rgba32uint');
  // With eight bits, a dim light would show rings.
  const lightMap = host.createOffscreen('rgb10a2unorm');
  const resources = { shared, uRecords: lights.source, uObstacles: obstacles.target.source };
  const rays = host.createMesh(...RAYS_PROGRAM, resources, { glows: true });
  const shine = host.createMesh(...SHINE_PROGRAM, { ...resources, uShadows: shadowMap.source }, { glows: true });
  rays.blendMode = 'none';
  let uploadedFrame = 0;

  /** `low` and `high` are the view's corners. */
  function drawShadows(header: Float64Array, low: number[], high: number[]): void {
    const [from, to] = [0, 2].map((at) => header.subarray(SOURCES + at));
    const corners = [low.map((edge, i) => Math.min(edge, from[i])), high.map((edge, i) => Math.max(edge, to[i]))];
    const area = cover(obstacles.target, corners[0], corners[1], shared.uniforms.uLightTexel);
    shared.uniforms.uObstacleTexel = area.width / obstacles.target.source.width;
    shared.uniforms.uObstacleArea.set(cornerAndScale(area));
    shared.update();
    obstacles.draw(header, area);

    let rows = shadowMap.source.height;
    while (rows * LINES_PER_ROW < header[LIGHT_COUNT]) rows *= 2;
    shadowMap.resize(SHADOWS_WIDTH, rows);
    shadowMap.draw(rays, { x: SHADOWS_WIDTH / 2, y: rows / 2, width: SHADOWS_WIDTH, height: rows }, false);
  }

  function update({ x, y, width, height, pixel, rewind, frameIndex, frameNumber }: Look): void {
    const header = partOf(memory.headers, frameIndex);
    if (uploadedFrame !== frameNumber) {
      lights.upload(partOf(memory.lights, frameIndex), header[LIGHT_COUNT] * RECORD_TEXELS);
      obstacles.casters.upload(partOf(memory.casters, frameIndex), header[CASTER_COUNT] * RECORD_TEXELS);
    }
    uploadedFrame = frameNumber;
    rays.geometry.count = shine.geometry.count = header[LIGHT_COUNT];

    const [low, high] = [-0.5, 0.5].map((side) => [x + side * width, y + side * height]);
    const area = cover(lightMap, low, high, (pixel * renderer.resolution) / resolution);
    Object.assign(shared.uniforms, {
      uRewind: rewind,
      uLightTexel: area.width / lightMap.source.width,
      uObstacleTexel: 0,
    });
    shared.update();
    const hasObstacles = header[CASTER_COUNT] + header[GRID_SIZE] > 0;
    if (hasObstacles && header[SOURCES] < Infinity) drawShadows(header, low, high);
    lightMap.draw(shine, area, true);

    sampling.uniforms.uLightArea.set(cornerAndScale(area));
    sampling.uniforms.uAmbient.set(header.subarray(AMBIENT, AMBIENT + 4));
    sampling.update();
  }

  return {
    lighting: { fragment: LIGHTING, resources: { sampling, uLightMap: lightMap.source } },
    update,
    dispose() {
      [rays, shine].forEach(host.destroyMesh);
      obstacles.dispose();
      for (const each of [shadowMap, lightMap, lights.source]) each.destroy();
    },
  };
}

export function drawingOf(wallDepth: number, resolution: number): DrawingModule {
  return { createDrawer: (host) => createDrawer(host, wallDepth, resolution) };
}
