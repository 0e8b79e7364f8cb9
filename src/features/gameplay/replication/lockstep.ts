// What a world needs to be played in lockstep: the kernels of its digest. A game gets it by `replicate.lockstep`, and
// so has a fingerprint of its own. The networking itself is in src/net/lockstep.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { replicationKernels } from '../../../generated/replication.ts';
import { digestMemory } from './memory.ts';

export const lockstepPlugin = defineFeature({ name: 'lockstep', memory: [digestMemory], kernels: replicationKernels });
