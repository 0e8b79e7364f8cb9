// Systems as the core runs them. Their arguments are `never` here: src/world declares the World and the Tick.
import type { AnyComponent } from '../definitions/component.ts';
import type { Resource } from '../definitions/resource.ts';
import type { Rows } from '../entities/handles.ts';

/** A system or a job, for a game's `systems` and for `before` and `after`. */
export interface System {
  readonly kind: 'parallel' | 'serial' | 'job' | 'built-in';
  readonly name: string;
}

export interface OrderedSystem extends System {
  readonly before?: readonly System[];
  readonly after?: readonly System[];
}

interface ConditionalSystem extends OrderedSystem {
  when?(world: never): boolean;
  readonly whilePaused?: boolean;
  readonly predicted?: boolean;
}

export interface ParallelSystem extends ConditionalSystem {
  readonly kind: 'parallel';
  readonly reads: Record<string, AnyComponent>;
  readonly writes: Record<string, AnyComponent>;
  readonly lookup: Record<string, AnyComponent>;
  readonly with: readonly AnyComponent[];
  readonly without: readonly AnyComponent[];
  readonly contacts: boolean;
  readonly rowsPerCall?: number;
  run(rows: Rows, columns: never, tick: never): void;
}

export interface Job extends ConditionalSystem {
  readonly kind: 'job';
  readonly count: number;
  readonly reads: Record<string, Resource>;
  readonly writes: Record<string, Resource>;
  run(start: number, end: number, resources: never, tick: never): void;
}

export interface SerialSystem extends ConditionalSystem {
  readonly kind: 'serial';
  run(world: never): void;
}

/** One whose code runs on every thread. */
export type PooledSystem = ParallelSystem | Job;
export type UserSystem = PooledSystem | SerialSystem;

export const isParallel = (system: System): system is ParallelSystem => system.kind === 'parallel';
export const isJob = (system: System): system is Job => system.kind === 'job';
export const isPooled = (system: System): system is PooledSystem => isParallel(system) || isJob(system);

/** Whether its work items are cut from a range or a list, rather than one for each chunk of rows. */
export const isCutFinely = (system: System): boolean =>
  isJob(system) || (isParallel(system) && system.rowsPerCall !== undefined);

/** A named turn in the tick, which games order their systems against. Features put their steps in it. */
export function builtInSystem(name: string, ...after: System[]): System {
  const system: OrderedSystem = { kind: 'built-in', name, after };
  return system;
}

/** The components that a row must have to match. */
export function requiredBy(system: ParallelSystem): AnyComponent[] {
  return [...Object.values(system.reads), ...Object.values(system.writes), ...system.with];
}
