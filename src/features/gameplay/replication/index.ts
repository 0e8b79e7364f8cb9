// What a game uses to speak of its clients. The networking itself is in src/net.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { Joined, Left, Owner, Replicated } from './components.ts';
import { Departures } from './departures.ts';

export const replicationPlugin = defineFeature({
  name: 'replication',
  components: [Replicated, Owner],
  events: [Joined, Left],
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
