// Each page zooms for itself, from one keeper out to the whole horde.
import type { App } from 'shoal-engine/browser';
import { byId, onPress } from './dom.ts';

const [LEAST, MOST] = [0.075, 1.6];
const STEP = 1.7;
export const ZOOMS = { title: 0.24, usual: 0.46 };

export class Zoom {
  wanted = ZOOMS.title;

  constructor(app: App) {
    app.zoom = this.wanted;
    app.pixi.ticker.add(({ elapsedMS }) => {
      const ratio = this.wanted / app.zoom;
      if (Math.abs(ratio - 1) > 0.002) app.zoom *= ratio ** Math.min(elapsedMS / 120, 1);
    });
    byId('field').onwheel = ({ deltaY }) => this.by(1.2 ** -Math.sign(deltaY));
    onPress({ zoomIn: () => this.by(STEP), zoomOut: () => this.by(1 / STEP) });
  }

  private by(factor: number): void {
    this.wanted = Math.min(Math.max(this.wanted * factor, LEAST), MOST);
  }
}
