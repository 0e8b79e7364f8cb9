// What a game uses to speak of its clients. The networking itself is in src/net.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { replicationKernels } from '../../../generated/replication.ts';
import { Joined, Left, Owner, Replicated } from './components.ts';
import { Departures, ownerOf } from './departures.ts';
import { digestMemory } from './memory.ts';
import { Roster } from './roster.ts';

class Replication {
  /** While a lockstep client packs a frame: its number. Its world has every player's cameras. */
  shownClient: number | undefined;
  readonly departures: Departures;
  readonly roster: Roster;

  constructor(private readonly simulation: Simulation) {
    this.departures = new Departures(simulation);
    this.roster = new Roster(simulation);
  }

  rankCamera(row: number): number {
    const owner = this.shownClient === undefined ? 0 : ownerOf(this.simulation.context.table, row);
    return owner === 0 ? 0 : owner === this.shownClient ? 1 : -1;
  }
}

export const replicationPlugin = defineFeature({
  name: 'replication',
  components: [Replicated, Owner],
  events: [Joined, Left],
  memory: [digestMemory],
  kernels: replicationKernels,
  start: (simulation) => new Replication(simulation),
  steps: [
    { name: 'noteCameras', at: 'start', whilePaused: true, run: ({ departures }) => departures.noteCameras() },
    {
      name: 'clearUp',
      at: 'end',
      before: ['view.animate'],
      whilePaused: true,
      run: ({ departures }) => departures.clearUp(),
    },
  ],
  packing: { rankCamera: (replication, row) => replication.rankCamera(row) },
  reset: ({ roster }) => roster.reset(),
  save: ({ roster }, out) => roster.save(out),
  read: ({ roster }, stored) => roster.read(stored),
});
