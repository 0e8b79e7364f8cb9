// What a parallel system may do besides indexing its columns. Each thread has one Tick, which it reuses for every call.
import type { AnyComponent } from '../definitions/component.ts';
import type { EventColumns, EventType } from '../definitions/event.ts';
import type { Fields } from '../definitions/fields.ts';
import type { ReadonlyResourceValues, Resource, ResourceFields } from '../definitions/resource.ts';
import { NO_ENTITY, type Entity, type Row } from '../entities/handles.ts';
import { buttonBit } from '../input/buttons.ts';
import { SYSTEM_CHUNK_ROWS } from '../kernels/assembly/constants.ts';
import { mix, unitFromHash } from '../math/random.ts';
import type { Stage } from '../world/stage.ts';
import type { Commands } from './commands.ts';

/** The third argument of a parallel system's `run`. Nothing here allocates. */
export class Tick {
  /** The length of a tick, in seconds. */
  readonly dt: number;
  readonly commands: Commands;
  private tickNumber = 0;
  private randomKey = 0;
  /** How many random numbers each row of the chunk has drawn. */
  private readonly draws = new Uint32Array(SYSTEM_CHUNK_ROWS);
  private hasDrawn = false;

  /** @internal */
  constructor(
    private readonly stage: Stage,
    commands: Commands,
  ) {
    this.dt = stage.schema.dt;
    this.commands = commands;
  }

  /** @internal */
  begin(number: number, randomKey: number): void {
    this.tickNumber = number;
    this.randomKey = randomKey;
    if (this.hasDrawn) this.draws.fill(0);
    this.hasDrawn = false;
  }

  /** How many ticks came before this one. */
  get number(): number {
    return this.tickNumber;
  }

  /** A new number in [0, 1) for each call, decided by the seed, the tick, the system, the row and its calls so far. */
  random(row: Row): number {
    this.hasDrawn = true;
    return unitFromHash(mix(mix(this.randomKey, row), this.draws[row & (SYSTEM_CHUNK_ROWS - 1)]++));
  }

  /** The row's entity, or `NO_ENTITY` if it has none. */
  entityAt(row: Row): Entity {
    return this.stage.table.handles[row] ?? NO_ENTITY;
  }

  /** The entity's row, or −1 if it is dead. */
  rowOf(entity: Entity): Row {
    return this.stage.table.rowOf(entity);
  }

  has(row: Row, component: AnyComponent): boolean {
    const { table } = this.stage;
    return row >= 0 && table.has(row, table.slotOf(component));
  }

  /** The world position of any row, as it was when this system began. A child's is as `hierarchy` last composed it. */
  worldX(row: Row): number {
    return this.stage.positions.of(row, 0);
  }

  worldY(row: Row): number {
    return this.stage.positions.of(row, 1);
  }

  worldZ(row: Row): number {
    return this.stage.positions.of(row, 2);
  }

  /** The bit of one of the game's `buttons`, to test against `buttons`, `pressed` and `released` of `PlayerInput`. */
  button(name: string): number {
    return buttonBit(this.stage.schema.game.buttons, name);
  }

  resource<F extends ResourceFields>(resource: Resource<F>): ReadonlyResourceValues<F> {
    return this.stage.resources.slotOf(resource).readable as ReadonlyResourceValues<F>;
  }

  /** The events since this system's last turn. Every call of the system in a tick sees them all. */
  events<F extends Fields>(type: EventType<F>): EventColumns<F> {
    return this.stage.events.logOf(type).read() as EventColumns<F>;
  }
}
