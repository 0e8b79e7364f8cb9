// The page's side of plugins that draw. features/drawing/view/drawer.ts says what they are given.
import { Bounds, BufferImageSource, Container, ImageSource, Rectangle, Texture, UniformGroup } from 'pixi.js';
import type { Renderer, WebGLRenderer } from 'pixi.js';
import { asShoalError, ShoalError } from '../core/errors.ts';
import type { Drawer, DrawingHost, DrawingModule, Lighting, Look } from '../features/drawing/view/drawer.ts';
import type { MinimapPanel, Placed, Shading } from '../features/drawing/view/drawer.ts';
import { TEXTURE_SLOTS } from '../features/drawing/view/kernels/format.ts';
import { Cells, describeCell } from './cells.ts';
import type { Link } from './link.ts';
import { createOffscreen } from './offscreen.ts';
import { createMesh, destroyMesh, GLSL_HEADER, withLighting } from './quad-mesh.ts';
import { SpriteKit, SpriteMesh } from './sprite-mesh.ts';
import { spriteShaders } from './sprite-program.ts';
import type { FrameTextures } from './textures.ts';

/** From the options of `play`. */
interface Given {
  params: unknown;
  fonts?: object;
  textures: FrameTextures;
}

function compileErrors(gl: WebGL2RenderingContext, source: string): string {
  const shader = gl.createShader(gl.FRAGMENT_SHADER);
  // The context is lost.
  if (!shader) return '';
  gl.shaderSource(shader, GLSL_HEADER + source);
  gl.compileShader(shader);
  const log = gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? '' : gl.getShaderInfoLog(shader);
  gl.deleteShader(shader);
  return log ?? '';
}

export class PluginDrawers {
  onPlace: () => void = () => {};
  /** The game's pictures, and the drawers' own. */
  cells!: Cells;
  private readonly drawers: Drawer[] = [];
  private readonly placedBy: (readonly Placed[])[] = [];
  private readonly visible = new Bounds();

  private constructor(
    private readonly link: Link,
    private readonly renderer: Renderer,
  ) {}

  static async open(link: Link, renderer: Renderer, given: Given): Promise<PluginDrawers> {
    const modules = await Promise.all(link.schema.plugins.map((plugin) => plugin.drawing?.()));
    const all = new PluginDrawers(link, renderer);
    try {
      all.start(modules as (DrawingModule | undefined)[], given);
    } catch (error) {
      all.dispose();
      throw error;
    }
    return all;
  }

  private start(modules: (DrawingModule | undefined)[], given: Given): void {
    const { drawers } = this;
    modules.forEach((module, plugin) => module && drawers.push(module.createDrawer(this.hostFor(plugin, given))));
    this.cells = new Cells(this.link.schema.game.frames, (first) =>
      drawers.reduce<Texture[]>((more, drawer) => more.concat(drawer.moreCells?.(first + more.length) ?? []), []),
    );
    const own = drawers.flatMap(({ textures = {} }) => Object.entries(textures));
    this.cells.assign(new Map([...given.textures, ...own.map(([name, texture]) => [name, [texture]] as const)]));
    this.rebuild();
  }

  private hostFor(plugin: number, { params, fonts }: Given): DrawingHost {
    const { link, renderer } = this;
    const { gl } = renderer as WebGLRenderer;
    const { game, plugins } = link.schema;
    const { name, frames = {} } = plugins[plugin];
    return {
      pixi: { BufferImageSource, Container, ImageSource, Rectangle, Texture, UniformGroup },
      renderer,
      heap: link.heap,
      tickRate: game.tickRate,
      maxTextureSize: gl.getParameter(gl.MAX_TEXTURE_SIZE) as number,
      params,
      fonts,
      ask: () => link.call((lead) => lead.forPage(plugin)),
      createMesh: (vertex, fragment, resources, options) => {
        const [parts, lighting] = [{ vertex, fragment, resources }, options?.glows ? undefined : this.lighting];
        return createMesh(name, lighting ? withLighting(parts, lighting) : parts, this.visible);
      },
      destroyMesh,
      createOffscreen: (format) => createOffscreen(renderer, format),
      place: (placed) => {
        this.placedBy[plugin] = placed;
        this.onPlace();
      },
      texturesChanged: () => this.cells.refresh(Object.keys(frames)),
      fail: (error) => link.fail(asShoalError('SYSTEM_FAILED', `drawing "${name}" failed`, error)),
      compileErrors: (shading) => compileErrors(gl, spriteShaders(1, shading).fragment),
      pictureOf: (frame) => {
        const [texture] = this.cells.texturesOf(frame);
        return texture && { ...game.frames![frame], source: texture.source, cell: describeCell(texture) };
      },
      createSprites: (records, shown, shading) => {
        const kit = new SpriteKit(records, this.cells, shading);
        const [sprites, sources] = [new SpriteMesh(kit), this.sourcesOf(name, shown)];
        const show = (first: number, count: number, look: Look): void => {
          kit.aim(look);
          sprites.show(first, count, sources);
        };
        return { mesh: sprites.mesh, show };
      },
    };
  }

  /** The textures for the slots of one draw call that shows these frames. */
  private sourcesOf(plugin: string, frames: readonly string[]): number[] {
    const { cells } = this;
    if (cells.sources.length <= TEXTURE_SLOTS) return cells.sources.map((_, i) => i);
    const used = new Set(frames.flatMap((frame) => cells.texturesOf(frame).map(({ source }) => source)));
    if (used.size <= TEXTURE_SLOTS) return [...used].map((source) => cells.sources.indexOf(source));
    const detail = `the pictures of "${plugin}" lie in ${used.size} textures, and ${TEXTURE_SLOTS} is the most.`;
    throw new ShoalError('INVALID_ARGUMENT', `${detail} Put them in an atlas.`);
  }

  get placed(): readonly Placed[] {
    return this.placedBy.flat();
  }

  get shading(): Shading | undefined {
    return this.drawers.find(({ shading }) => shading)?.shading;
  }

  get lighting(): Lighting | undefined {
    return this.drawers.find(({ lighting }) => lighting)?.lighting;
  }

  get uniforms(): Record<string, unknown> | undefined {
    return this.drawers.find(({ gameUniforms }) => gameUniforms)?.gameUniforms;
  }

  rebuild(): void {
    for (const drawer of this.drawers) drawer.rebuild?.();
  }

  async ready(): Promise<void> {
    await Promise.all(this.drawers.map((drawer) => drawer.ready?.()));
  }

  update(look: Look): void {
    const { x, y, width, height } = look;
    this.visible.set(x - width / 2, y - height / 2, x + width / 2, y + height / 2);
    for (const drawer of this.drawers) drawer.update?.(look);
  }

  hides(x: number, y: number): boolean {
    return this.drawers.some((drawer) => drawer.hides?.(x, y));
  }

  minimap(look: Look): MinimapPanel | undefined {
    return this.drawers.find((drawer) => drawer.minimap)?.minimap!(look);
  }

  /** Meshes must go before the textures that they use, so the drawer whose light map they all use goes last. */
  dispose(): void {
    const drawers = this.drawers.splice(0).sort((a, b) => Number(!!a.lighting) - Number(!!b.lighting));
    for (const drawer of drawers) drawer.dispose?.();
    if (this.cells?.table.destroyed === false) this.cells.table.destroy();
  }
}
