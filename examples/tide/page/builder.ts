// Building by pointing. The tool in hand and its preview belong to this page, and only the finished order goes to the world.
import { Graphics, Sprite, Texture } from 'pixi.js';
import { Transform } from 'shoal-engine';
import type { App } from 'shoal-engine/browser';
import { Building, TOOLS, type Tool } from '../rules/buildings.ts';
import { Build, CELL, Heard } from '../rules/siege.ts';
import { RANGES } from '../rules/towers.ts';
import { byId, onPress } from './dom.ts';

type Point = { x: number; y: number };

const COLOURS: Record<Tool, number> = {
  wall: 0xffffff,
  harpoon: 0x3890ff,
  lens: 0x10e0a8,
  mortar: 0xff4030,
  sell: 0xff4030,
};
/** How far a gamepad's right stick reaches, as a share of the screen's shorter side. */
const STICK_REACH = 0.4;

const rangesOf = (tool: Tool): number[] => RANGES[tool as keyof typeof RANGES] ?? [];
const centreOf = ({ x, y }: Point): Point => ({ x: (x + 0.5) * CELL, y: (y + 0.5) * CELL });

export class Builder {
  private tool: Tool | undefined;
  /** Where on the screen the player points, and whether that is pressed. */
  private pointer: Point | undefined;
  private isDown = false;
  /** The last cell of a drag. */
  private last: Point | undefined;
  private towers: (Point & { tool: Tool })[] = [];
  private readonly rings = new Graphics();
  private readonly ghost = new Sprite({ anchor: 0.5, alpha: 0.75 });
  private readonly pictures: Texture[];
  private drawn = '';

  constructor(
    private readonly app: App,
    iconOf: (name: string) => HTMLCanvasElement,
  ) {
    this.pictures = TOOLS.map((tool) => (tool === 'sell' ? Texture.EMPTY : Texture.from(iconOf(tool))));
    app.layers.world.addChild(this.rings, this.ghost);
    onPress({ tool: ({ id }) => this.take(id === this.tool ? undefined : (id as Tool)) });
    app.on(Heard.build, () => void this.findTowers());
    // While a tool is in hand this lies over the canvas, so that a finger builds and does not walk.
    const site = byId('site');
    const follow = ({ clientX, clientY }: PointerEvent): void => void (this.pointer = { x: clientX, y: clientY });
    site.onpointermove = follow;
    site.onpointerdown = (event) => {
      follow(event);
      if (event.button === 0) this.isDown = true;
      else this.take(undefined);
      this.update();
    };
    site.onpointerup = ({ pointerType }) => {
      this.release();
      if (pointerType === 'touch' && this.tool && rangesOf(this.tool).length > 0) this.take(undefined);
    };
    site.onpointerleave = site.onpointercancel = () =>
      ([this.pointer, this.isDown, this.last] = [undefined, false, undefined]);
    // After a flick, Chromium would spend the next tap on stopping an unseen fling.
    site.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
    site.oncontextmenu = () => false;
    app.pixi.ticker.add(() => {
      this.followGamepad();
      this.update();
    });
  }

  take(tool: Tool | undefined): void {
    [this.tool, this.isDown] = [tool, false];
    document.body.dataset.tool = tool ?? '';
    for (const each of TOOLS) byId(each).ariaPressed = String(each === tool);
    if (tool) void this.findTowers();
  }

  private get cell(): Point | undefined {
    const at = this.pointer && this.app.screenToWorld(this.pointer.x, this.pointer.y);
    return at && { x: Math.floor(at.x / CELL), y: Math.floor(at.y / CELL) };
  }

  /** The right stick points from the middle of the screen, where the keeper is, and R2 presses. */
  private followGamepad(): void {
    const pad = document.body.dataset.device === 'pad' && navigator.getGamepads().find(Boolean);
    if (!pad || !this.tool) return;
    const reach = STICK_REACH * Math.min(innerWidth, innerHeight);
    this.pointer = { x: innerWidth / 2 + pad.axes[2] * reach, y: innerHeight / 2 + pad.axes[3] * reach };
    if (pad.buttons[7].pressed) this.isDown = true;
    else this.release();
  }

  /** A tower is built on release, so that a finger can see its range first. */
  private release(): void {
    const { tool, cell } = this;
    if (this.isDown && tool && cell && rangesOf(tool).length > 0) this.order(tool, cell);
    [this.isDown, this.last] = [false, undefined];
  }

  private order(tool: Tool, cell: Point): void {
    this.app.send(Build({ tool: TOOLS.indexOf(tool), ...cell }));
  }

  /** Walls go up, and buildings come down, along the whole of a drag. It goes one axis at a time, to leave no gap. */
  private drag(tool: Tool, to: Point): void {
    if (!this.last) this.order(tool, (this.last = { ...to }));
    for (const at = this.last; at.x !== to.x || at.y !== to.y; this.order(tool, at)) {
      const axis = Math.abs(to.x - at.x) > Math.abs(to.y - at.y) ? 'x' : 'y';
      at[axis] += Math.sign(to[axis] - at[axis]);
    }
  }

  private async findTowers(): Promise<void> {
    const { entities, at, building } = await this.app.read({ all: [Building] }, { at: Transform, building: Building });
    this.towers = Array.from(entities, (_, i) => ({ x: at.x[i], y: at.y[i], tool: TOOLS[building.tool[i]] }));
    this.drawn = '';
  }

  private update(): void {
    const { tool, cell, rings, ghost } = this;
    if (this.isDown && tool && cell && rangesOf(tool).length === 0) this.drag(tool, cell);
    const shown = JSON.stringify([tool, cell, this.app.zoom]);
    if (shown === this.drawn) return;
    this.drawn = shown;
    rings.clear();
    ghost.visible = Boolean(tool && cell);
    if (!tool) return;

    const width = 2 / this.app.zoom;
    const at = cell && centreOf(cell);
    for (const { x, y, tool: kind } of this.towers) {
      if (kind !== tool && !(x === at?.x && y === at.y)) continue;
      for (const radius of rangesOf(kind))
        rings.circle(x, y, radius).stroke({ color: COLOURS[kind], width, alpha: 0.6 });
    }
    if (!at) return;
    const color = COLOURS[tool];
    for (const [i, radius] of rangesOf(tool).entries()) {
      rings
        .circle(at.x, at.y, radius)
        .fill({ color: i ? 0 : color, alpha: 0.16 })
        .stroke({ color, width: 2 * width });
    }
    rings.rect(at.x - CELL / 2, at.y - CELL / 2, CELL, CELL).stroke({ color, width });
    ghost.texture = this.pictures[TOOLS.indexOf(tool)];
    ghost.setSize(1.25 * CELL);
    ghost.position.copyFrom(at);
  }
}
