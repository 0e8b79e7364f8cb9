// Particles are not state: nothing hashes, saves, sends or collides them. A particle is a function of its burst, its
// index and the time, which the vertex shader works out. So a tick pays for bursts, and the page uploads only new ones.
import { checkFinite, checkKeys, checkRecord, refuse } from '../../../core/checks.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { ON_CLIENTS } from '../../../core/systems/schedule.ts';
import type { Tick } from '../../../world/tick.ts';
import type { World } from '../../../world/world.ts';
import { WorldTransform } from '../../physics/hierarchy/components.ts';
import { emitterSteps, OWN, Trigger } from '../view/emitter.ts';
import { Bursts } from './bursts.ts';
import { Trail } from './components.ts';
import { effectOf, type EffectOptions } from './effect.ts';
import { burstsMemory, ringSize } from './memory.ts';
import { fireTrails } from './trails.ts';

/** What one burst may change of its effect. */
export interface BurstOptions {
  /** The middle of its fan, in radians. */
  angle?: number;
  /** A velocity that is added to every particle's. */
  vx?: number;
  vy?: number;
  /** Multiplies its sizes, speeds and radius. */
  scale?: number;
  /** Multiplied with the effect's. */
  tint?: number;
}

/** A game's particle effects, to list under `plugins`. */
export interface Particles<Name extends string = string> extends Plugin {
  /** Fires an effect at a point of the world, from `setup` or any system. */
  burst(from: World | Tick<number>, effect: Name, x: number, y: number, options?: BurstOptions): void;
  /** Ends all particles. `world.clear()`, a `reset` and a `load` do so too. */
  wipe(world: World): void;
}

const BURST_KEYS = ['angle', 'vx', 'vy', 'scale', 'tint'];
const NO_OPTIONS: BurstOptions = {};
const MAX_EFFECTS = 128;

/** Makes the plugin for a game's particle effects, by their names. */
export function particles<Name extends string>(definitions: Record<Name, EffectOptions>): Particles<Name> {
  const names = Object.keys(checkRecord('particles', definitions));
  if (names.length > MAX_EFFECTS) refuse('the number of effects', `at most ${MAX_EFFECTS}`, names.length);
  const effects = names.map((name) => effectOf(name, definitions[name as Name]));
  const trigger = new Trigger('effect', names);
  const feature = defineFeature<Bursts>({
    name: 'particles',
    limits: { names, rings: effects.map(ringSize) },
    components: [Trail],
    events: effects.flatMap(({ on }) => on ?? []),
    memory: [burstsMemory],
    start: (simulation) => new Bursts(simulation, effects),
    steps: emitterSteps({ name: 'fireTrails', at: 'end', modes: ON_CLIENTS, reads: [WorldTransform], run: fireTrails }),
    commands: [trigger.command],
    clear: (bursts) => bursts.clear(),
    reset: (bursts) => bursts.clear(),
    packing: { finish: (bursts, { index }, drawing) => bursts.describe(index, drawing) },
    drawing: async () => (await import('./drawing.ts')).drawingOf(effects),
  });

  const burst: Particles['burst'] = (from, effect, x, y, options = NO_OPTIONS) => {
    const draft = trigger.fill(effect, x, y, checkKeys('a burst', options, BURST_KEYS));
    draft[OWN] = checkFinite('"vx"', options.vx ?? 0);
    draft[OWN + 1] = checkFinite('"vy"', options.vy ?? 0);
    trigger.fire(feature, from);
  };
  const wipe = (world: World): void =>
    (world?.simulation ?? refuse('the argument of wipe', 'a world', world)).get(feature).clear();
  return Object.assign(feature, { burst, wipe });
}
