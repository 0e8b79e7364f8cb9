// A built-in feature is a plugin that can also have memory, kernels and steps. plugin.ts describes each member.
import type { ThreadContext } from '../context.ts';
import type { Simulation } from '../simulation.ts';
import type { PluginParts } from './plugin.ts';

export interface Feature<State, Shared> extends PluginParts<State> {
  /** Makes what each thread has of the feature, for `context.get`. */
  attach?(context: ThreadContext): Shared;
  /** Makes what only the world's own thread has, for `simulation.get`. Its steps and hooks are given that. */
  start?(simulation: Simulation): State;
}

export function defineFeature<State = undefined, Shared = undefined>(
  feature: Omit<Feature<State, Shared>, 'kind' | 'isFeature'>,
): Feature<State, Shared> {
  return { ...feature, kind: 'plugin', isFeature: true };
}
