// The manifest's `world`: the clock, the random state and the parameters.
import { ShoalError, warn } from '../core/errors.ts';
import type { FileReader, FileWriter } from '../core/files/file.ts';
import type { Install } from '../core/files/matching.ts';
import type { Simulation } from '../core/simulation.ts';
import { readData, writeData } from './plain-data.ts';

export function saveClock(simulation: Simulation): object {
  const { context, tickNumber, seed, randomState, paused, commands } = simulation;
  return {
    dimensions: context.schema.game.dimensions,
    tick: tickNumber,
    seed,
    random: randomState >>> 0,
    paused,
    droppedSpawns: commands.droppedSpawns,
  };
}

const warnedOf = new WeakSet<object>();

/** Only a later `reset()` needs the parameters, so those that cannot be stored do not stand in the way of a save. */
export function storedParams(file: FileWriter, params: unknown): unknown {
  try {
    return writeData(file, params);
  } catch (error) {
    const key = Object(params) as object;
    if (!warnedOf.has(key)) warn(`the snapshot leaves out the world's parameters. ${(error as Error).message}`);
    warnedOf.add(key);
    return undefined;
  }
}

export function readClock(file: FileReader, simulation: Simulation): Install {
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

/** The saved parameters, with those keys of the world's own that the save lacks. */
export function withNewParams(saved: unknown, own: unknown): unknown {
  const isObject = (value: unknown): value is object => Object.prototype.toString.call(value) === '[object Object]';
  return saved !== own && isObject(saved) && isObject(own) ? { ...own, ...saved } : saved;
}
