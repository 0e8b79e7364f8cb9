// Saving and loading a world between ticks. Loading has two halves: each part of the file is read and checked while
// the world is untouched, and only when all have passed does the world empty and each part go in. The game's
// `migrate` comes after that, so for a file of a lower version the world is saved first, to be put back if it throws.
import { checkFlag, checkKeys } from '../core/checks.ts';
import { asShoalError, ShoalError } from '../core/errors.ts';
import type { StateWriter } from '../core/files/state-writer.ts';
import type { LoadedComponents } from '../core/files/stored.ts';
import { wordsOf } from '../core/memory/words.ts';
import type { Simulation } from '../core/simulation.ts';
import type { Schema } from '../core/schema.ts';
import { readComponents, saveComponents } from './components.ts';
import { FileReader, FileWriter, SNAPSHOT } from '../core/files/file.ts';
import type { Install, LoadOptions } from '../core/files/matching.ts';
import { Matcher } from './matcher.ts';
import { OldSnapshotReader, type OldSnapshot } from './old-snapshot.ts';
import { readClock, saveClock, storedParams, withNewParams } from './clock.ts';
import { readEvents, saveEvents } from './events.ts';
import { readResources, saveResources } from './resources.ts';
import { readRows, saveRows } from './rows.ts';

const savingPlugins = ({ plugins }: Schema): string[] => plugins.filter(({ save }) => save).map(({ name }) => name);

export function saveSnapshot(simulation: Simulation): Uint8Array<ArrayBuffer> {
  simulation.lifecycle.checkSavable();
  const file = new FileWriter();
  return writeSnapshot(simulation, file, storedParams(file, simulation.paramsForFile()));
}

function writeSnapshot(simulation: Simulation, file: FileWriter, params?: unknown): Uint8Array<ArrayBuffer> {
  const { context } = simulation;
  const [rows, kept] = saveRows(file, simulation);
  const contents = {
    gameVersion: context.schema.game.version,
    world: { ...saveClock(simulation), params },
    rows,
    ...saveComponents(file, context, kept),
    resources: saveResources(file, context),
    events: saveEvents(file, context),
    eventTypes: context.schema.events.map(({ name }) => name),
    plugins: savingPlugins(context.schema),
  };
  const out: StateWriter = { add: (array) => file.add(array), expose() {}, sorted: (write) => write(kept) };
  simulation.eachPlugin((plugin, state) => Object.assign(contents, plugin.save?.(state, out)));
  return file.finish(SNAPSHOT, contents);
}

export function loadSnapshot(simulation: Simulation, bytes: Uint8Array | ArrayBuffer, options: LoadOptions): void {
  simulation.lifecycle.checkIdle('load');
  const { dropUnknown = false } = checkKeys('load', options, ['dropUnknown']);
  checkFlag('"dropUnknown"', dropUnknown);
  const { game } = simulation.context.schema;
  const { params } = simulation;
  const snapshot = readSnapshot(simulation, bytes, dropUnknown);
  const install = (): void => {
    snapshot.install();
    if (simulation.context.settings.rules >= 3) simulation.params = withNewParams(simulation.params, params);
  };
  if (game.migrate && snapshot.version < game.version) {
    installAndMigrate(simulation, snapshot, install);
  } else {
    checkLoaded(simulation, snapshot.components);
    simulation.restarter.replace('load', install);
  }
  simulation.journal?.afterLoad(bytes, dropUnknown);
}

/** For a world that must become the same as the saved one, in its `params` too: a client in lockstep. */
export function loadExactly(simulation: Simulation, bytes: Uint8Array): void {
  simulation.restarter.replace('load', readSnapshot(simulation, bytes, false).install);
}

function installAndMigrate(simulation: Simulation, snapshot: CheckedSnapshot, install: Install): void {
  const { params } = simulation;
  const [backup, old] = [writeSnapshot(simulation, new FileWriter()), snapshot.old()];
  let failure: ShoalError | undefined;
  simulation.restarter.replace('load', () => {
    install();
    try {
      runMigrate(simulation, snapshot.version, old);
      if (!simulation.restarter.isDue) checkLoaded(simulation, liveComponents(simulation));
    } catch (thrown) {
      failure = asShoalError('SYSTEM_FAILED', 'the game\'s "migrate" threw', thrown);
    }
  });
  if (failure) {
    simulation.params = params;
    loadExactly(simulation, backup);
    throw failure;
  }
  simulation.restarter.resetIfDue();
}

function runMigrate(simulation: Simulation, from: number, old: OldSnapshot): void {
  const result: unknown = simulation.context.schema.game.migrate!(simulation.world as never, from, old as never);
  if (result instanceof Promise)
    throw new ShoalError('INVALID_DEFINITION', '"migrate" cannot be async: a load does not wait for it.');
}

function checkLoaded({ context: { schema } }: Simulation, components: LoadedComponents): void {
  for (const plugin of schema.plugins) plugin.checkLoaded?.(components, schema.dt);
}

function liveComponents({ context: { table } }: Simulation): LoadedComponents {
  return {
    rowCount: table.rowCount,
    members: (component) => (row) => table.has(row, table.slotOf(component)),
    column: (component, field) => wordsOf(table.slotOf(component).columns[field]).slice(0, table.rowCount),
  };
}

interface CheckedSnapshot {
  /** The version of the game that saved it. */
  readonly version: number;
  readonly components: LoadedComponents;
  readonly install: Install;
  old(): OldSnapshot;
}

function readSnapshot(simulation: Simulation, bytes: Uint8Array | ArrayBuffer, dropUnknown: boolean): CheckedSnapshot {
  const { context } = simulation;
  const file = new FileReader(SNAPSHOT, bytes);
  const texts = (key: string): string[] => file.list(file.manifest[key] ?? [], key).map((each) => file.text(each, key));
  const names = (key: string): string[] => [...file.named(file.manifest[key], `list of ${key}`).keys()];
  const stored = {
    components: names('components'),
    resources: names('resources'),
    events: [...names('events'), ...texts('eventTypes')],
  };
  const matcher = new Matcher(file, context.schema, stored, dropUnknown);

  for (const name of texts('plugins')) matcher.definition('plugins', name);
  const clock = readClock(file, simulation);
  const rows = readRows(file, file.manifest.rows, simulation);
  const components = readComponents(matcher, context, rows.kept, rows.handles);
  const installs = [
    clock,
    rows.install,
    components.install,
    () => simulation.store.assumeLeftovers(),
    ...readResources(matcher, context),
    ...readEvents(matcher, context),
  ];
  simulation.eachPlugin((plugin, state) => {
    const install = plugin.read?.(state, { file, handles: rows.handles, rows: rows.kept, components });
    if (install) installs.push(install);
  });
  return {
    version: matcher.renames.from,
    components: { ...components, rowCount: rows.handles.length },
    install: () => installs.forEach((install) => install()),
    old: () => new OldSnapshotReader(new FileReader(SNAPSHOT, bytes), matcher.renames, rows.kept),
  };
}
