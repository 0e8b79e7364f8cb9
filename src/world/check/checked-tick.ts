// What a parallel system is handed under `check: true`: a Tick that can go back to the start of a call, so that the
// call can be repeated, and whose resources and events refuse writes.
import type { EventColumns, EventType } from '../../core/definitions/event.ts';
import type { Fields } from '../../core/definitions/fields.ts';
import type { ReadonlyResourceValues, Resource, ResourceFields } from '../../core/definitions/resource.ts';
import { Arena } from '../../core/memory/arena.ts';
import { Tick } from '../tick.ts';
import { guardArray, type NumberArray } from './guarded-array.ts';
import { readOnlyWrite } from './violation.ts';

/** Holds a work item's commands back until it ends, so that those of a repeated call can be compared and dropped. */
export class HeldArena extends Arena {
  held: number[] = [];
  private heldItem = 0;

  override beginWriting(item: number): void {
    super.beginWriting(item);
    this.heldItem = item;
    this.held = [];
  }

  override write(value: number): void {
    // What cannot fit is passed on at once, to fail as it would without the check.
    if (this.held.push(value) > this.capacity) this.endWriting();
  }

  override endWriting(): void {
    for (const value of this.held) super.write(value);
    super.endWriting();
  }

  get currentItem(): number {
    return this.heldItem;
  }
}

export class CheckedTick extends Tick {
  /** The name of the system that is running. */
  system = '';
  private beginning!: Parameters<Tick['begin']>;
  private readonly guardedViews = new WeakMap<object, object>();

  override begin(...beginning: Parameters<Tick['begin']>): void {
    this.beginning = beginning;
    super.begin(...beginning);
  }

  /** Forgets the random numbers drawn and the commands queued since the call began. */
  rewind(arena: HeldArena): void {
    this.commands.begin(arena.currentItem);
    super.begin(...this.beginning);
  }

  override resource<F extends ResourceFields>(resource: Resource<F>): ReadonlyResourceValues<F> {
    return this.guardView(super.resource(resource), resource.name, 'Write a resource from a serial system.');
  }

  override events<F extends Fields>(type: EventType<F>): EventColumns<F> {
    return this.guardView(super.events(type), type.name, 'An event cannot be changed; emit another.');
  }

  private guardView<T extends object>(view: T, owner: string, advice: string): T {
    let guarded = this.guardedViews.get(view);
    if (guarded) return guarded as T;
    const members = Object.getOwnPropertyDescriptors(view) as PropertyDescriptorMap;
    for (const [field, array] of Object.entries(view)) {
      if (typeof array !== 'object') continue;
      const write = (): never => {
        throw readOnlyWrite(this.system, `${owner}.${field}`, advice);
      };
      members[field] = { enumerable: true, value: guardArray(array as NumberArray, { write }) };
    }
    guarded = Object.freeze(Object.defineProperties({}, members));
    this.guardedViews.set(view, guarded);
    return guarded as T;
  }
}
