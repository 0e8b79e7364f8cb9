// What a game uses to speak of its clients. The networking itself is in src/net.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { replicationKernels } from '../../../generated/replication.ts';
import { Joined, Left, Owner, Replicated } from './components.ts';
import { Departures } from './departures.ts';
import { digestMemory } from './memory.ts';
import { Roster } from './roster.ts';

export const replicationPlugin = defineFeature({
  name: 'replication',
  components: [Replicated, Owner],
  events: [Joined, Left],
  memory: [digestMemory],
  kernels: replicationKernels,
  start: (simulation) => ({ departures: new Departures(simulation), roster: new Roster(simulation) }),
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
  reset: ({ roster }) => roster.reset(),
  save: ({ roster }, out) => roster.save(out),
  read: ({ roster }, stored) => roster.read(stored),
});
