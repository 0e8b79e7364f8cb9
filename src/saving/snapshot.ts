// Saving and loading a world between ticks. Loading has two halves: each part of the file is read and checked while
// the world is untouched, and only when all have passed does the world empty and each part go in.
import { checkKeys, refuse } from '../core/checks.ts';
import { ShoalError, warn } from '../core/errors.ts';
import type { StateWriter } from '../core/files/state-writer.ts';
import type { Simulation } from '../core/simulation.ts';
import type { Schema } from '../core/schema.ts';
import { readComponents, saveComponents } from './components.ts';
import { FileReader, FileWriter, SNAPSHOT } from '../core/files/file.ts';
import { Matcher, type Install, type LoadOptions } from '../core/files/matching.ts';
import { readEvents, readResources, saveEvents, saveResources } from './messages.ts';
import { readData, writeData } from './plain-data.ts';
import { readRows, saveRows } from './rows.ts';

const savingPlugins = ({ plugins }: Schema): string[] => plugins.filter(({ save }) => save).map(({ name }) => name);

export function saveSnapshot(simulation: Simulation): Uint8Array<ArrayBuffer> {
  simulation.checkIdle('save');
  const { context } = simulation;
  const file = new FileWriter();
  const [rows, kept] = saveRows(file, simulation);
  const contents = {
    world: saveClock(file, simulation),
    rows,
    ...saveComponents(file, context, kept),
    resources: saveResources(file, context),
    events: saveEvents(file, context),
    plugins: savingPlugins(context.schema),
  };
  const out: StateWriter = { add: (array) => file.add(array), expose() {}, sorted: (write) => write(kept) };
  simulation.eachPlugin((plugin, state) => Object.assign(contents, plugin.save?.(state, out)));
  return file.finish(SNAPSHOT, contents);
}

export function loadSnapshot(simulation: Simulation, bytes: Uint8Array | ArrayBuffer, options: LoadOptions): void {
  simulation.checkIdle('load');
  const { dropUnknown = false } = checkKeys('load', options, ['dropUnknown']);
  if (typeof dropUnknown !== 'boolean') refuse('"dropUnknown"', 'true or false', dropUnknown);
  const { context } = simulation;
  const file = new FileReader(SNAPSHOT, bytes);
  const matcher = new Matcher(file, dropUnknown);

  for (const name of file.list(file.manifest.plugins ?? [], 'plugins').map((each) => file.text(each, 'plugins'))) {
    if (!savingPlugins(context.schema).includes(name)) matcher.unknown(`the plugin ${name}`);
  }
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

  simulation.journal?.beforeLoad(bytes, dropUnknown);
  simulation.replace('load', () => installs.forEach((install) => install()));
  simulation.journal?.afterRestart();
}

function saveClock(file: FileWriter, simulation: Simulation): object {
  const { context, tickNumber, seed, randomState, paused, commands } = simulation;
  return {
    dimensions: context.schema.game.dimensions,
    tick: tickNumber,
    seed,
    random: randomState >>> 0,
    paused,
    droppedSpawns: commands.droppedSpawns,
    params: storedParams(file, simulation.paramsForFile()),
  };
}

const warnedOf = new WeakSet<object>();

/** Only a later `reset()` needs the parameters, so those that cannot be stored do not stand in the way of a save. */
function storedParams(file: FileWriter, params: unknown): unknown {
  try {
    return writeData(file, params);
  } catch (error) {
    const key = Object(params) as object;
    if (!warnedOf.has(key)) warn(`the snapshot leaves out the world's parameters. ${(error as Error).message}`);
    warnedOf.add(key);
    return undefined;
  }
}

function readClock(file: FileReader, simulation: Simulation): Install {
  const record = file.record(file.manifest.world, 'manifest');
  const dimensions = file.int(record.dimensions, 'number of dimensions', 2, 3);
  const ours = simulation.context.schema.game.dimensions;
  if (dimensions !== ours) {
    throw new ShoalError('GAME_MISMATCH', `this snapshot is of a ${dimensions}D game, and this one is ${ours}D.`);
  }
  const state = {
    tickNumber: file.int(record.tick, 'tick', 0, 2 ** 52),
    seed: file.int(record.seed, 'seed', 0, 2 ** 32 - 1),
    randomState: file.int(record.random, 'random state', 0, 2 ** 32 - 1) | 0,
    paused: file.flag(record.paused, 'pause'),
    params: record.params === undefined ? simulation.params : readData(file, record.params),
  };
  const droppedSpawns = file.int(record.droppedSpawns, 'count of dropped spawns', 0, 2 ** 52);
  return () => {
    Object.assign(simulation, state);
    simulation.commands.droppedSpawns = droppedSpawns;
  };
}
