// What a game uses to speak of its clients. The networking itself is in src/net.
import { defineFeature } from '../../core/plugins/feature.ts';
import { Joined, Left, Owner, Replicated } from './components.ts';
import { destroyAbandoned } from './departures.ts';

export const replicationPlugin = defineFeature({
  name: 'replication',
  components: [Replicated, Owner],
  events: [Joined, Left],
  start: (simulation) => simulation,
  steps: [{ at: 'end', whilePaused: true, run: destroyAbandoned }],
});
