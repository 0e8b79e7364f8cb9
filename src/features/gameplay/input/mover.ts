// What an input does to one row: it becomes the row's PlayerInput, and then a Player moves by that. Neither step keeps
// any state outside the row, so a client can put a row back and go through its later inputs again.
import { Collider } from '../../physics/collision/components.ts';
import type { Columns } from '../../../core/definitions/fields.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { UNBOUNDED, type Bounds } from '../../physics/movement/bounds.ts';
import { Static, Transform } from '../../physics/movement/components.ts';
import type { Movement } from '../../physics/movement/movement.ts';
import { Player, PlayerInput } from './components.ts';
import type { CheckedInput } from './input.ts';

/** Twice the largest relative error of rounding to float32. */
const FLOAT32_EPSILON = 2 ** -23;

export class Mover {
  readonly input: Columns<typeof PlayerInput.fields>;
  private readonly transform: Columns<typeof Transform.fields>;
  private readonly speed: Float32Array;
  private readonly needs: readonly Slot[];
  private readonly staticSlot: Slot;
  private readonly colliderSlot: Slot;

  constructor(
    private readonly table: Table,
    private readonly movement: Movement,
    private readonly dt: number,
    private readonly bounds: Bounds = UNBOUNDED,
  ) {
    this.input = table.slotOf(PlayerInput).columns as typeof this.input;
    this.transform = table.slotOf(Transform).columns as typeof this.transform;
    this.speed = table.slotOf(Player).columns.speed as Float32Array;
    this.needs = [table.slotOf(Player), table.slotOf(Transform)];
    this.staticSlot = table.slotOf(Static);
    this.colliderSlot = table.slotOf(Collider);
  }

  /** Makes an input the row's PlayerInput. `wereDown` is the buttons of the input before it. */
  write(row: number, given: CheckedInput, wereDown = this.input.buttons[row]): void {
    const { input } = this;
    const length = Math.max(1, Math.sqrt(given.moveX * given.moveX + given.moveY * given.moveY));
    input.applied[row] = 1;
    input.sequenceId[row] = given.sequenceId;
    input.moveX[row] = given.moveX / length;
    input.moveY[row] = given.moveY / length;
    input.hasAngle[row] = Number.isNaN(given.angle) ? 0 : 1;
    if (!Number.isNaN(given.angle)) input.angle[row] = given.angle;
    if (!Number.isNaN(given.aimX)) input.aimX[row] = given.aimX;
    if (!Number.isNaN(given.aimY)) input.aimY[row] = given.aimY;
    this.writeClaim(row, given);
    input.buttons[row] = given.buttons;
    input.pressed[row] = given.buttons & ~wereDown;
    input.released[row] = wereDown & ~given.buttons;
  }

  /** For a tick with no input. Buttons stay down, so that a late packet is not a release and a second press. */
  writeNone(row: number): void {
    const { input } = this;
    input.applied[row] = input.hasAngle[row] = input.hasPosition[row] = 0;
    input.moveX[row] = input.moveY[row] = input.pressed[row] = input.released[row] = 0;
  }

  /** The ready-made mover. It leaves a row that is not a Player, or has no input to move by. */
  move(row: number): void {
    const { input, transform, table } = this;
    if (input.applied[row] === 0 || table.has(row, this.staticSlot)) return;
    for (const slot of this.needs) if (!table.has(row, slot)) return;
    const reach = this.speed[row] * this.dt;
    const [x, y] = [transform.x[row], transform.y[row]];
    if (input.hasAngle[row]) this.movement.turnTo(row, input.angle[row]);
    if (input.hasPosition[row] && this.believes(row, input.x[row], input.y[row], reach)) {
      transform.x[row] = input.x[row];
      transform.y[row] = input.y[row];
    } else {
      transform.x[row] += input.moveX[row] * reach;
      transform.y[row] += input.moveY[row] * reach;
    }
    if (table.has(row, this.colliderSlot)) this.movement.addPath(row, transform.x[row] - x, transform.y[row] - y);
  }

  /** A claim on one axis alone says that the other has not changed. */
  private writeClaim(row: number, { x, y }: CheckedInput): void {
    const { input, transform, table } = this;
    const claims = !(Number.isNaN(x) && Number.isNaN(y)) && table.has(row, table.slotOf(Transform));
    input.hasPosition[row] = claims ? 1 : 0;
    if (!claims) return;
    input.x[row] = Number.isNaN(x) ? transform.x[row] : x;
    input.y[row] = Number.isNaN(y) ? transform.y[row] : y;
  }

  private believes(row: number, x: number, y: number, reach: number): boolean {
    const { minX, minY, maxX, maxY } = this.bounds;
    if (x < Math.fround(minX) || x > Math.fround(maxX) || y < Math.fround(minY) || y > Math.fround(maxY)) return false;
    const [dx, dy] = [x - this.transform.x[row], y - this.transform.y[row]];
    const slack = (Math.abs(x) + Math.abs(y) + 4 * reach) * FLOAT32_EPSILON;
    return Math.sqrt(dx * dx + dy * dy) <= reach + slack;
  }
}
