// Where this page looks. The world knows nothing of it.
import type { App, Point2 } from 'shoal-engine/browser';
import { Battle, clamp } from '../rules/battle.ts';

/** The view's shorter side, in view units. */
export const VIEW = 640;
const MAX_ZOOM = 3;

export class Camera {
  constructor(private readonly app: App) {}

  /** Keeps the view on the field. Fully zoomed out, it shows the whole field. */
  look(x: number, y: number, wantedZoom = this.app.camera.zoom): void {
    const { width, height } = this.app.resource(Battle);
    if (width === 0) return;
    const { screen } = this.app.pixi;
    const [across, down] = [screen.width, screen.height].map(
      (side) => (VIEW * side) / Math.min(screen.width, screen.height),
    );
    const zoom = clamp(wantedZoom, Math.min(across / width, down / height), MAX_ZOOM);
    const within = (at: number, shown: number, whole: number): number =>
      shown >= whole ? whole / 2 : clamp(at, shown / 2, whole - shown / 2);
    this.app.camera = { x: within(x, across / zoom, width), y: within(y, down / zoom, height), zoom };
  }

  /** Moves the ground that is under one point of the screen to another, and zooms around it. */
  drag(from: Point2, to: Point2, factor = 1): void {
    const { x, y, zoom } = this.app.camera;
    const [held, there] = [from, to].map((point) => this.app.screenToWorld(point.x, point.y));
    const by = Math.min(factor, MAX_ZOOM / zoom);
    this.look(held.x - (there.x - x) / by, held.y - (there.y - y) / by, zoom * by);
  }
}
