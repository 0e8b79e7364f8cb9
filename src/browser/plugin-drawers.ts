// The page's side of plugins that draw. features/drawing/view/drawer.ts says what they are given.
import { BufferImageSource, Container, GlProgram, ImageSource, Mesh, Rectangle, Shader } from 'pixi.js';
import { Bounds, Texture, UniformGroup, type Renderer } from 'pixi.js';
import { ShoalError, wrapError } from '../core/errors.ts';
import type { Schema } from '../core/schema.ts';
import type { Drawer, DrawingHost, DrawingModule, Look, Placed } from '../features/drawing/view/drawer.ts';
import { FIRST_PICTURE_CELL } from '../features/drawing/view/kernels/format.ts';
import { describeCell, cellTextures, type Textures } from './cells.ts';
import type { Link } from './link.ts';
import { destroyMesh, Quads } from './sprite-layer.ts';

const HEADER = '#version 300 es\nprecision highp float;\nprecision highp int;\n';

/** From the options of `play`. */
interface Given {
  params: unknown;
  fonts?: object;
  textures?: Textures;
}

/** Stands in for the textures that drawers will bring, so that the game's own can be checked before anything starts. */
export function placeholderTextures({ plugins }: Schema): Record<string, Texture> {
  const names = plugins.flatMap(({ drawing, frames = {} }) => (drawing ? Object.keys(frames) : []));
  return Object.fromEntries(names.map((name) => [name, Texture.EMPTY]));
}

export class PluginDrawers {
  onPlace: (placed: readonly Placed[]) => void = () => {};
  onTexturesChange: () => void = () => {};
  private readonly drawers: Drawer[] = [];
  private readonly placedBy: (readonly Placed[])[] = [];
  private readonly visible = new Bounds();

  static async open(link: Link, renderer: Renderer, given: Given): Promise<PluginDrawers> {
    const all = new PluginDrawers();
    const modules = await Promise.all(link.schema.plugins.map((plugin) => plugin.drawing?.()));
    modules.forEach((module, plugin) => {
      if (module) all.drawers.push((module as DrawingModule).createDrawer(all.hostFor(plugin, link, renderer, given)));
    });
    return all;
  }

  private hostFor(
    plugin: number,
    link: Link,
    renderer: Renderer,
    { params, fonts, textures = {} }: Given,
  ): DrawingHost {
    const { name } = link.schema.plugins[plugin];
    return {
      pixi: { BufferImageSource, Container, ImageSource, Rectangle, Texture, UniformGroup },
      renderer,
      heap: link.heap,
      tickRate: link.schema.game.tickRate,
      params,
      fonts,
      pictureOf(frame) {
        const [texture] = cellTextures(frame, 1, textures);
        const { width, height } = link.schema.game.frames?.[frame] ?? texture;
        return { width, height, source: texture.source, cell: describeCell(texture, 0) };
      },
      ask: () => link.call((lead) => lead.forPage(plugin)),
      createMesh: (vertex, fragment, resources) => {
        const sources = { vertex: HEADER + vertex, fragment: HEADER + fragment };
        const glProgram = GlProgram.from({ name: `shoal-${name}`, ...sources, preferredFragmentPrecision: 'highp' });
        return new Mesh({
          geometry: new Quads(this.visible),
          shader: new Shader({ glProgram, resources }),
          eventMode: 'none',
        });
      },
      destroyMesh,
      place: (placed) => {
        this.placedBy[plugin] = placed;
        this.onPlace(this.placed);
      },
      texturesChanged: () => this.onTexturesChange(),
      fail: (error) =>
        link.fail(error instanceof ShoalError ? error : wrapError('SYSTEM_FAILED', `drawing "${name}" failed`, error)),
    };
  }

  get placed(): readonly Placed[] {
    return this.placedBy.flat();
  }

  get textures(): Record<string, Texture> {
    return Object.assign({}, ...this.drawers.map(({ textures }) => textures));
  }

  /** The textures of the game's frames, and then the drawers' further ones. */
  withMoreCells(ofFrames: Texture[]): Texture[] {
    return this.drawers.reduce(
      (all, drawer) => all.concat(drawer.moreCells?.(FIRST_PICTURE_CELL + all.length) ?? []),
      ofFrames,
    );
  }

  async ready(): Promise<void> {
    await Promise.all(this.drawers.map((drawer) => drawer.ready?.()));
  }

  update(look: Look): void {
    const { x, y, width, height } = look;
    this.visible.set(x - width / 2, y - height / 2, x + width / 2, y + height / 2);
    for (const drawer of this.drawers) drawer.update(look);
  }

  hides(x: number, y: number): boolean {
    return this.drawers.some((drawer) => drawer.hides?.(x, y));
  }

  dispose(): void {
    for (const drawer of this.drawers.splice(0)) drawer.dispose();
  }
}
