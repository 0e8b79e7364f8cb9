// How far from its position an entity can be seen or touched, however it turns.
import type { ThreadContext } from '../../../core/context.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { Collider } from '../../../features/physics/collision/components.ts';
import { Child, WorldTransform } from '../../../features/physics/hierarchy/components.ts';
import { Transform } from '../../../features/physics/movement/components.ts';
import { Sprite } from '../../../features/drawing/view/components.ts';
import { frameId, type Frame } from '../../../features/drawing/view/frames.ts';

const NO_FRAME: Frame = { width: 8, height: 8 };

export const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);

export class Extents {
  private readonly table: Table;
  private readonly frames: ReadonlyMap<number, Frame>;
  private readonly transform: Slot;
  private readonly composed: Slot;
  private readonly child: Slot;
  private readonly sprite: Slot;
  private readonly collider: Slot;

  constructor({ table, schema }: ThreadContext) {
    this.table = table;
    this.frames = new Map(Object.entries(schema.game.frames ?? {}).map(([name, frame]) => [frameId(name), frame]));
    [this.transform, this.composed, this.child, this.sprite, this.collider] = [
      Transform,
      WorldTransform,
      Child,
      Sprite,
      Collider,
    ].map((component) => table.slotOf(component));
  }

  /** The columns that hold a row's world position, as `x` and `y`. None if it has no place in the world. */
  positionOf(row: number): Slot['columns'] | undefined {
    if (!this.table.has(row, this.transform)) return undefined;
    return (this.isComposed(row) ? this.composed : this.transform).columns;
  }

  /** For a row that has a position. What is not a number counts as nothing. */
  reachOf(row: number): number {
    return Math.max(this.spriteReach(row), this.colliderReach(row)) * this.scaleOf(row) || 0;
  }

  private isComposed(row: number): boolean {
    return this.table.has(row, this.child) && this.table.has(row, this.composed);
  }

  private scaleOf(row: number): number {
    const { scaleX, scaleY } = this.transform.columns;
    const { xx, xy, yx, yy } = this.composed.columns;
    if (this.isComposed(row)) return Math.max(lengthOf(xx[row], xy[row]), lengthOf(yx[row], yy[row]));
    return Math.max(Math.abs(scaleX[row]), Math.abs(scaleY[row]));
  }

  private spriteReach(row: number): number {
    if (!this.table.has(row, this.sprite)) return 0;
    const { frame, width, height, anchorX, anchorY } = this.sprite.columns;
    const natural = this.frames.get(frame[row]) ?? NO_FRAME;
    const stretch = width[row] / natural.width || height[row] / natural.height || 1;
    return lengthOf(
      (width[row] || natural.width * stretch) * Math.max(anchorX[row], 1 - anchorX[row]),
      (height[row] || natural.height * stretch) * Math.max(anchorY[row], 1 - anchorY[row]),
    );
  }

  private colliderReach(row: number): number {
    if (!this.table.has(row, this.collider)) return 0;
    const { width, height, radius, offsetX, offsetY } = this.collider.columns;
    return lengthOf(offsetX[row], offsetY[row]) + radius[row] + lengthOf(width[row], height[row]) / 2;
  }
}
