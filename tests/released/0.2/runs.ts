// The runs that are pinned from release 0.2.0. make.ts plays them with the release, and the tests with today's code.
import type { Game, World, WorldOptions } from 'shoal-engine';
import { churn } from './churn.ts';
import { harbour, runHarbour, send } from './harbour.ts';

export interface Run {
  game: Game<object>;
  options: WorldOptions<object>;
  play(world: World, ticks: number): void;
  ticks: number;
  hashEvery: number;
  /** When its snapshot is taken, and what is done just before. */
  savedAt: number;
  beforeSave?(world: World): void;
}

const inChurn = { game: churn, play: (world: World, ticks: number) => world.step(ticks), hashEvery: 25 };

export const RUNS: Record<string, Run> = {
  // Saved while a field is being worked out again, and with an event that has not been read.
  harbour: {
    game: harbour,
    options: { capacity: 400, seed: 5 },
    play: runHarbour,
    ticks: 300,
    hashEvery: 1,
    savedAt: 120,
    beforeSave: (world) => send(world, 0),
  },
  // Both reuse every row more than 1,024 times: the first with one spare row, and the second with many.
  'churn-full': { ...inChurn, options: { capacity: 9, params: { size: 8 } }, ticks: 1300, savedAt: 1140 },
  'churn-roomy': { ...inChurn, options: { capacity: 9000, params: { size: 1100 } }, ticks: 1100, savedAt: 1020 },
};
