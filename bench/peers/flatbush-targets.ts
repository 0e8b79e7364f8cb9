// Every unit's nearest enemy by Flatbush: a tree of each army's centres, built anew, and one `neighbors` for each unit.
import Flatbush from 'flatbush';
import { Collider, NO_ENTITY, Target, Transform, type World } from 'shoal-engine';

/** For a world whose rows are all circles of one radius, in the layers 1 and 2. */
export class FlatbushTargets {
  /** Each row's nearest enemy's row, or −1. */
  private readonly found: Int32Array;
  /** The rows of each army, by its layer. */
  private readonly armies: Record<number, Int32Array>;

  constructor(
    private readonly world: World,
    private readonly radius: number,
  ) {
    const { layer } = world.columns(Collider);
    const rows = Int32Array.from({ length: world.count }, (_, row) => row);
    this.found = rows.slice();
    this.armies = { 1: rows.filter((row) => layer[row] === 1), 2: rows.filter((row) => layer[row] === 2) };
  }

  find(): void {
    const { world, found, armies, radius } = this;
    const [{ x, y }, { range }] = [world.columns(Transform), world.columns(Target)];
    for (const layer of [1, 2]) {
      const enemies = armies[3 - layer];
      const tree = new Flatbush(enemies.length, 16, Float32Array);
      for (const row of enemies) tree.add(x[row], y[row]);
      tree.finish();
      for (const row of armies[layer]) {
        const nearest = tree.neighbors(x[row], y[row], 1, range[row] + radius);
        found[row] = nearest.length > 0 ? enemies[nearest[0]] : -1;
      }
    }
  }

  /** Throws unless Shoal's targets are as near as these. Returns how many units have one. */
  check(): number {
    const { world, found, radius } = this;
    const [{ x, y }, { entity, distance, range }] = [world.columns(Transform), world.columns(Target)];
    const wrong = found.findIndex((other, row) => {
      const theirs = other < 0 ? range[row] : Math.max(Math.hypot(x[other] - x[row], y[other] - y[row]) - radius, 0);
      return Math.abs(theirs - (entity[row] === NO_ENTITY ? range[row] : distance[row])) > 0.001;
    });
    if (wrong >= 0) throw new Error(`Flatbush finds another target for row ${wrong}.`);
    return found.filter((other) => other >= 0).length;
  }
}
