// A ring over the canvas that follows the inspected entity. It leaves the game's own highlight alone.
import type { App } from '../browser/app.ts';
import type { Entity } from '../core/entities/handles.ts';
import type { Point2 } from '../features/drawing/view/projection.ts';
import { element } from './charts.ts';

export const MARKER_STYLE = `
.marker { position: fixed; z-index: -1; width: 28px; height: 28px; translate: -50% -50%; border: 2px solid #fff;
  border-radius: 50%; box-shadow: 0 0 0 2px #000, inset 0 0 0 2px #000; pointer-events: none; }
:host(:not(.floating)) .marker { z-index: auto; }
`;

export class Marker {
  readonly root = Object.assign(element('div', 'marker'), { hidden: true });
  /** Counts the calls of `follow`, so that each ends the one before. */
  private turn = 0;

  constructor(private readonly app: App) {}

  /** `clicked` is the place on the canvas that is marked if the entity lies on the screen, not in the world. */
  async follow(entity: Entity, clicked: Point2): Promise<void> {
    const { app, root } = this;
    for (const turn = ++this.turn; ; await new Promise(requestAnimationFrame)) {
      // A failure of the world is the app's to report.
      const place = await app.link.call((lead) => lead.inspector.placeOf(entity)).catch(() => undefined);
      if (turn !== this.turn) return;
      if (!place) return this.hide();
      const { x, y } = place === 'screen' ? clicked : app.worldToScreen(place.x, place.y);
      const { left, top, width, height } = app.pixi.canvas.getBoundingClientRect();
      root.hidden = !(x >= 0 && x <= width && y >= 0 && y <= height);
      Object.assign(root.style, { left: `${left + x}px`, top: `${top + y}px` });
    }
  }

  hide(): void {
    this.turn++;
    this.root.hidden = true;
  }
}
