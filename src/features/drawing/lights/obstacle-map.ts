// The first pass of the lights: the map's walls and the shadow casters, painted into one texture. shaders.ts has the method.
import type { UniformGroup } from 'pixi.js';
import { PlaneTexture } from '../../terrain/tilemap/drawing/plane-texture.ts';
import { Grid } from '../../terrain/tilemap/grid.ts';
import { WALLS } from '../../terrain/tilemap/memory.ts';
import type { Area, DrawingHost, Offscreen, QuadMesh } from '../view/drawer.ts';
import { FrameTexture } from '../view/frame-texture.ts';
import { vec4Uniform } from '../view/glsl.ts';
import { RECORD_TEXELS, RECORDS_PER_ROW } from './kernels/format.ts';
import { CASTER_COUNT, GRID, GRID_SIZE, MAP_EPOCH } from './memory.ts';
import { CASTERS_PROGRAM, WALLS_PROGRAM } from './shaders.ts';

export class ObstacleMap {
  readonly target: Offscreen;
  readonly casters: FrameTexture;
  private readonly castersMesh: QuadMesh;
  private readonly grid: UniformGroup;
  private walls: { epoch: number; cells: PlaneTexture; mesh: QuadMesh } | undefined;

  constructor(
    private readonly host: DrawingHost,
    casters: Uint32Array,
    shared: UniformGroup,
  ) {
    this.target = host.createOffscreen('r8unorm');
    this.casters = new FrameTexture(host.pixi, casters, RECORDS_PER_ROW * RECORD_TEXELS);
    this.castersMesh = host.createMesh(...CASTERS_PROGRAM, { shared, uRecords: this.casters.source }, { glows: true });
    this.grid = new host.pixi.UniformGroup({ uGrid: vec4Uniform(), uGridSize: vec4Uniform() });
  }

  draw(header: Float64Array, area: Area): void {
    const hasMap = header[GRID_SIZE] > 0;
    if (hasMap) this.target.draw(this.wallsMesh(header), area, true);
    this.castersMesh.geometry.count = header[CASTER_COUNT];
    if (header[CASTER_COUNT] > 0) this.target.draw(this.castersMesh, area, !hasMap);
  }

  private wallsMesh(header: Float64Array): QuadMesh {
    const { host, grid } = this;
    if (this.walls?.epoch !== header[MAP_EPOCH]) {
      this.destroyWalls();
      const [width, height] = header.subarray(GRID_SIZE);
      const plane = new Grid(host.heap).planesFor(width, height, [])[WALLS];
      const cells = new PlaneTexture(host, plane);
      const mesh = host.createMesh(...WALLS_PROGRAM, { grid, uWalls: cells.source }, { glows: true });
      mesh.geometry.count = 1;
      this.walls = { epoch: header[MAP_EPOCH], cells, mesh };
    }
    this.walls.cells.upload();
    (grid.uniforms.uGrid as Float32Array).set(header.subarray(GRID, GRID_SIZE));
    (grid.uniforms.uGridSize as Float32Array).set(header.subarray(GRID_SIZE, MAP_EPOCH));
    grid.update();
    return this.walls.mesh;
  }

  private destroyWalls(): void {
    if (this.walls) this.host.destroyMesh(this.walls.mesh);
    this.walls?.cells.source.destroy();
  }

  dispose(): void {
    this.destroyWalls();
    this.host.destroyMesh(this.castersMesh);
    this.casters.source.destroy();
    this.target.destroy();
  }
}
