// Offers the sizes of army, and picks one for this device. The fight behind the title runs the same systems as a battle,
// so its time, scaled up, says how many soldiers fit in a tick.
import type { App } from 'shoal-engine/browser';
import { Battle, Phase, sizesUpTo } from '../rules/battle.ts';
import { byId, show } from './dom.ts';

/** Of the 16.7 ms that a tick may take. */
const BUDGET_MS = 12;
const SAMPLES = 15;

export class Sizing {
  private readonly menu = byId<HTMLSelectElement>('size');
  private readonly msPerSoldier: number[] = [];
  private isChosen = false;

  constructor(private readonly app: App) {
    this.menu.addEventListener('change', () => (this.isChosen = true));
  }

  get size(): number {
    return Number(this.menu.value);
  }

  /** Call it a few times a second. */
  update(): void {
    const { phase, size, maxSize, ticks } = this.app.resource(Battle);
    const sizes = sizesUpTo(maxSize);
    if (this.menu.options[this.menu.length - 1]?.value !== String(maxSize)) {
      this.menu.replaceChildren(
        ...sizes.map((each) => new Option(`${each.toLocaleString('en')} a side`, String(each))),
      );
    }
    if (phase !== Phase.title || ticks < 30 || this.msPerSoldier.length === SAMPLES) return;
    const { tickMs, packMs } = this.app.stats();
    if (this.msPerSoldier.push((tickMs + packMs) / size) < SAMPLES) return;
    // The first ticks run before the code is optimised, so a quick one is the more typical.
    const affordable = BUDGET_MS / this.msPerSoldier.sort((a, b) => a - b)[SAMPLES / 5];
    const suited = sizes.findLast((each) => each <= affordable) ?? sizes[0];
    if (!this.isChosen) this.menu.value = String(suited);
    show({ suited: `${suited.toLocaleString('en')} a side suits this device.` });
  }
}
