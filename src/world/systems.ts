// Declaring systems. A parallel system is called on every thread with some of its matching rows; a serial one runs
// once, with the whole World. Neither keeps state of its own: each thread has a separate copy of the game's code.
import { checkInteger, checkKeys, refuse } from '../core/checks.ts';
import { isComponent, type AnyComponent, type Component } from '../core/definitions/component.ts';
import { checkName, type Columns, type ReadonlyColumns } from '../core/definitions/fields.ts';
import type { Rows } from '../core/entities/handles.ts';
import { ShoalError } from '../core/errors.ts';
import { SYSTEM_CHUNK_ROWS } from '../core/kernels/constants.ts';
import { requiredBy, type ParallelSystem, type SerialSystem, type System } from '../core/systems/system.ts';
import type { Tick } from './tick.ts';
import type { World } from './world.ts';

/** What every kind of system takes. */
export interface SystemOptions {
  /** Unique in the game. Errors and profiles use it. */
  readonly name: string;
  /** Systems that this one must run before, or after. It runs as early as they allow: by default before `movement`. */
  before?: readonly System[];
  after?: readonly System[];
  /** Asked at the system's turn in every tick. If false, the system is skipped and misses that turn's events. */
  when?: (world: World) => boolean;
  /** Whether it also runs while `world.paused` is true. */
  whilePaused?: boolean;
  /** Whether a networked client runs it too, to predict its own player. */
  predicted?: boolean;
}

/** Components under the names by which `run` gets their columns. */
export type ComponentMap = Record<string, AnyComponent>;
type NoComponents = Record<never, never>;
type FieldsOf<C> = C extends Component<infer F> ? F : never;

/** The columns that a parallel system asked for. Only those in `writes` can be written. */
export type SystemColumns<Reads, Writes> = { readonly [K in keyof Reads]: ReadonlyColumns<FieldsOf<Reads[K]>> } & {
  readonly [K in keyof Writes]: Columns<FieldsOf<Writes[K]>>;
};

/** A parallel system's declaration. It matches rows with all of `reads`, `writes` and `with`, and none of `without`. */
export interface ParallelSystemOptions<
  Reads = ComponentMap,
  Writes = ComponentMap,
  Lookup = ComponentMap,
> extends SystemOptions {
  reads?: Reads;
  /** The system may write these columns, but only at the rows it is given. */
  writes?: Writes;
  with?: readonly AnyComponent[];
  without?: readonly AnyComponent[];
  /** Columns to read at any row. If the system also writes one, it holds the values from before the system began. */
  lookup?: Lookup;
  /** Whether the system reads `tick.contactCount` and its kin. */
  contacts?: boolean;
  /** The most rows in one call, from 1 to 2,048. A low number spreads a few costly rows over the threads. */
  rowsPerCall?: number;
  /** Called on any thread, with some of the matching rows in ascending order. `rows` is good only during the call. */
  run(rows: Rows, columns: SystemColumns<Reads & Lookup, Writes>, tick: Tick): void;
}

/** A serial system's declaration. */
export interface SerialSystemOptions extends SystemOptions {
  /** Called once a tick, on the world's own thread. */
  run(world: World): void;
}

export const SERIAL_KEYS = ['name', 'before', 'after', 'when', 'whilePaused', 'predicted', 'run'];
const PARALLEL_KEYS = [...SERIAL_KEYS, 'reads', 'writes', 'with', 'without', 'lookup', 'contacts', 'rowsPerCall'];

export function checkCommon(caller: string, options: SystemOptions & { run: unknown }, keys: string[]): void {
  const name = checkName('a system', checkKeys(caller, options, keys).name);
  if (typeof options.run !== 'function') refuse(`"run" of ${name}`, 'a function', options.run);
  if (options.run.constructor.name === 'AsyncFunction') {
    throw new ShoalError('INVALID_DEFINITION', `"run" of ${name} cannot be async: a tick does not wait for it.`);
  }
  if (typeof (options.when ?? options.run) !== 'function') refuse(`"when" of ${name}`, 'a function', options.when);
  for (const key of ['before', 'after'] as const) {
    if (!Array.isArray(options[key] ?? [])) refuse(`"${key}" of ${name}`, 'an array of systems', options[key]);
  }
}

function checkComponents(system: ParallelSystem): void {
  const aliases = new Set<string>();
  const invalid = (detail: string): ShoalError => new ShoalError('INVALID_DEFINITION', `${system.name} ${detail}`);
  for (const key of ['reads', 'writes', 'lookup', 'with', 'without'] as const) {
    const [name, declared] = [`"${key}" of ${system.name}`, system[key]];
    const isList = key === 'with' || key === 'without';
    if (typeof declared !== 'object' || Array.isArray(declared) !== isList) {
      refuse(name, isList ? 'an array of components' : 'an object such as { health: Health }', declared);
    }
    for (const [alias, component] of Object.entries(declared)) {
      if (!isComponent(component)) refuse(`each of ${name}`, 'a component', component);
      if (isList) continue;
      if (aliases.has(alias)) throw invalid(`uses the name "${alias}" twice. Give the one in "${key}" another.`);
      aliases.add(alias);
    }
  }
  for (const component of Object.values(system.writes)) {
    const { managed } = component.traits;
    if (managed) throw new ShoalError('READ_ONLY', `${system.name} cannot write ${component.name}. ${managed}`);
  }
  const excluded = requiredBy(system).find((component) => system.without.includes(component));
  if (excluded) throw invalid(`both needs and excludes ${excluded.name}, so it would never run.`);
}

/** Declares a system that runs on every thread. */
export function defineSystem<
  Reads extends ComponentMap = NoComponents,
  Writes extends ComponentMap = NoComponents,
  Lookup extends ComponentMap = NoComponents,
>(options: ParallelSystemOptions<Reads, Writes, Lookup>): System {
  checkCommon('defineSystem', options, PARALLEL_KEYS);
  if (options.rowsPerCall !== undefined)
    checkInteger(`"rowsPerCall" of ${options.name}`, options.rowsPerCall, 1, SYSTEM_CHUNK_ROWS);
  const system: ParallelSystem = {
    ...options,
    kind: 'parallel',
    reads: options.reads ?? {},
    writes: options.writes ?? {},
    lookup: options.lookup ?? {},
    with: options.with ?? [],
    without: options.without ?? [],
    contacts: options.contacts ?? false,
  };
  checkComponents(system);
  return system;
}

/** Declares a system that runs once a tick on the world's own thread, with the whole World. */
export function defineSerialSystem(options: SerialSystemOptions): System {
  checkCommon('defineSerialSystem', options, SERIAL_KEYS);
  const system: SerialSystem = { ...options, kind: 'serial' };
  return system;
}
