// What a game uses to speak of its clients. The networking itself is in src/net.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { replicationKernels } from '../../../generated/replication.ts';
import { Joined, Left, Owner, Replicated } from './components.ts';
import { Departures } from './departures.ts';
import { digestMemory } from './memory.ts';

export const replicationPlugin = defineFeature({
  name: 'replication',
  components: [Replicated, Owner],
  events: [Joined, Left],
  memory: [digestMemory],
  kernels: replicationKernels,
  start: (simulation) => new Departures(simulation),
  steps: [
    { name: 'noteCameras', at: 'start', whilePaused: true, run: (departures) => departures.noteCameras() },
    {
      name: 'clearUp',
      at: 'end',
      before: ['view.animate'],
      whilePaused: true,
      run: (departures) => departures.clearUp(),
    },
  ],
});
