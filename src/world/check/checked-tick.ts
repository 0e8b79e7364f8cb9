// What a parallel system or a job is handed under `check: true`: a Tick that can go back to the start of a call, so
// that the call can be repeated, and whose resources and events refuse writes.
import { CommandStream } from '../../core/commands/stream.ts';
import type { EventColumns, EventType } from '../../core/definitions/event.ts';
import type { EventFields } from '../../core/definitions/fields.ts';
import type { ReadonlyResourceValues, Resource, ResourceFields } from '../../core/definitions/resource.ts';
import type { PooledSystem } from '../../core/systems/system.ts';
import { Tick } from '../tick.ts';
import { guardView } from './guarded-array.ts';
import { readOnlyWrite } from './violation.ts';

/** Holds a call's commands back until it is over, so that those of a repeated call can be compared and dropped. */
export class HeldStream extends CommandStream {
  held: number[] = [];

  override write(value: number): number {
    // What cannot fit is passed on at once, to fail as it would without the check.
    if (this.held.push(value) > this.capacity) this.flush();
    return -1;
  }

  override writeAll(values: readonly number[]): void {
    for (const value of values) this.write(value);
  }

  override endWriting(): void {
    this.flush();
    super.endWriting();
  }

  flush(): void {
    for (const value of this.held) super.write(value);
    this.held = [];
  }
}

export class CheckedTick extends Tick {
  /** A job's own views of the resources that it declares. */
  declaredResources: ReadonlyMap<Resource, object> | undefined;
  private beginning!: [system: PooledSystem, number: number, randomKey: number];
  private spawnedBefore = 0;
  private readonly stream = this.commands.writer.stream as HeldStream;
  private readonly guardedViews = new WeakMap<object, object>();

  override begin(system: PooledSystem, number: number, randomKey: number): this {
    this.stream.flush();
    this.beginning = [system, number, randomKey];
    this.spawnedBefore = this.commands.writer.spawned;
    this.declaredResources = undefined;
    return super.begin(system, number, randomKey);
  }

  /** Forgets the random numbers drawn and the commands queued since the call began. */
  rewind(): void {
    this.stream.held = [];
    this.commands.writer.spawned = this.spawnedBefore;
    super.begin(...this.beginning);
  }

  get heldCommands(): number[] {
    return this.stream.held;
  }

  /** Whether this is a handle that `commands.spawn` has returned in this call. */
  isProvisional(entity: number): boolean {
    return entity > this.spawnedBefore && entity <= this.commands.writer.spawned;
  }

  override resource<F extends ResourceFields>(resource: Resource<F>): ReadonlyResourceValues<F> {
    const declared = this.declaredResources?.get(resource) as ReadonlyResourceValues<F> | undefined;
    const advice = 'Write a resource from a serial system, or from a job that lists it under "writes".';
    return declared ?? this.readOnly(super.resource(resource), resource.name, advice);
  }

  override events<F extends EventFields>(type: EventType<F>): EventColumns<F> {
    return this.readOnly(super.events(type), type.name, 'An event cannot be changed; emit another.');
  }

  private readOnly<T extends object>(view: T, owner: string, advice: string): T {
    if (!this.guardedViews.has(view)) {
      const refuse = (field: string): never => {
        throw readOnlyWrite(this.beginning[0].name, `${owner}.${field}`, advice);
      };
      this.guardedViews.set(
        view,
        guardView(view, (field) => ({ write: () => refuse(field) })),
      );
    }
    return this.guardedViews.get(view) as T;
  }
}
