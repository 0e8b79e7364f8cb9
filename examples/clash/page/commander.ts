// The player's selection, and the orders that it is given. Only the orders reach the world.
import { NO_ENTITY, type Entity } from 'shoal-engine';
import type { App, Point2 } from 'shoal-engine/browser';
import { Battle, Order, SIDES, Soldier } from '../rules/battle.ts';

export class Commander {
  selected: Entity[] = [];
  ignoresEnemies = false;
  /** Each selection waits for the world's answer, and an order must wait for the selections before it. */
  private queue = Promise.resolve();

  constructor(private readonly app: App) {}

  /** −1 until this page has a seat. */
  get team(): number {
    return this.app.resource(Battle).commanders.indexOf(this.app.client);
  }

  private get own(): { all: (typeof SIDES)[number][] } {
    return { all: [SIDES[Math.max(this.team, 0)]] };
  }

  selectBox(from: Point2, to: Point2, adds: boolean): void {
    this.inTurn(async () => this.select([...(await this.app.pickAll(from, to, this.own))], adds));
  }

  /** With no kind, the whole army. */
  selectKind(kind?: number): void {
    this.inTurn(async () => {
      const { entities, soldier } = await this.app.read(this.own, { soldier: Soldier });
      this.select([...entities].filter((_, i) => kind === undefined || soldier.kind[i] === kind));
    });
  }

  /** Selects the regiment of the player's soldier at a point of the screen. If none is there, it calls `otherwise`. */
  selectRegiment({ x, y }: Point2, adds: boolean, otherwise: () => void): void {
    this.inTurn(async () => {
      const picked = await this.app.pick(x, y, this.own);
      if (picked === NO_ENTITY) return otherwise();
      const { entities, soldier } = await this.app.read(this.own, { soldier: Soldier });
      const regiment = soldier.regiment[entities.indexOf(picked)];
      this.select(
        [...entities].filter((_, i) => soldier.regiment[i] === regiment),
        adds,
      );
    });
  }

  deselect(): void {
    this.inTurn(() => this.select([]));
  }

  forgetFallen(): void {
    this.inTurn(async () => void (this.selected = [...(await this.app.read(this.selected, {})).entities]));
  }

  /** Sends the selection to a line between two points of the world. */
  order(a: Point2, b: Point2): void {
    this.inTurn(() => {
      const [units, ignoresEnemies] = [this.selected, Number(this.ignoresEnemies)];
      if (units.length > 0) this.app.send(Order({ units, x0: a.x, y0: a.y, x1: b.x, y1: b.y, ignoresEnemies }));
    });
  }

  private select(units: Entity[], adds = false): void {
    this.selected = adds ? [...new Set([...this.selected, ...units])] : units;
    this.app.highlight(this.selected, { b: 1 });
  }

  private inTurn(action: () => unknown): void {
    this.queue = this.queue.then(action).then(() => {}, console.warn);
  }
}
