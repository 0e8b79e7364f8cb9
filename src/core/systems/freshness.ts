// Some data is derived from components, as WorldTransform is from Transform, and is brought up to date only when it is
// needed. Steps and systems say what they read and write; what is stale, and when it is refreshed, follows from that
// here.
import type { AnyComponent } from '../definitions/component.ts';

export interface Derived {
  readonly sources: readonly AnyComponent[];
  /** The component that holds the derived data. It is refreshed before any step that reads it. */
  readonly component?: AnyComponent;
  /**
   * A source may have been written, in rows that have all of `rowsWith` and none of `rowsWithout`. Edits through the store
   * go to watchers instead.
   */
  markStale(rowsWith?: readonly AnyComponent[], rowsWithout?: readonly AnyComponent[]): void;
  refresh?(): void;
}

export class Freshness {
  private readonly all: Derived[] = [];
  /** The derived data whose source columns user code holds, and may therefore write at any time. */
  private readonly exposed: Derived[] = [];

  track(derived: Derived): void {
    this.all.push(derived);
  }

  wrote(
    components: readonly AnyComponent[],
    rowsWith?: readonly AnyComponent[],
    rowsWithout?: readonly AnyComponent[],
  ): void {
    for (const component of components) {
      for (const derived of this.all) if (derived.sources.includes(component)) derived.markStale(rowsWith, rowsWithout);
    }
  }

  willRead(components: readonly AnyComponent[]): void {
    for (const derived of this.all) if (components.includes(derived.component!)) derived.refresh?.();
  }

  /** User code has been given a component's columns. */
  expose(component: AnyComponent): void {
    for (const derived of this.all) {
      if (!derived.sources.includes(component)) continue;
      derived.markStale();
      if (!this.isExposed(derived)) this.exposed.push(derived);
    }
  }

  isExposed(derived: Derived): boolean {
    return this.exposed.includes(derived);
  }

  afterUserCode(): void {
    for (const derived of this.exposed) derived.markStale();
  }

  /** Between ticks, this changes neither the hash nor any later tick. */
  refreshAll(): void {
    for (const derived of this.all) {
      if (!derived.refresh) continue;
      if (this.isExposed(derived)) derived.markStale();
      derived.refresh();
    }
  }
}
