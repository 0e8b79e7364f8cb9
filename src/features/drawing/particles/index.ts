// Particles are not state: nothing hashes, saves, sends or collides them. A particle is a function of its burst, its
// index and the time, which the vertex shader works out. So a tick pays for bursts, and the page uploads only new ones.
import { checkFinite, checkKeys, checkNotNegative, refuse } from '../../../core/checks.ts';
import { ShoalError } from '../../../core/errors.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { ON_CLIENTS } from '../../../core/systems/schedule.ts';
import type { Tick } from '../../../world/tick.ts';
import type { World } from '../../../world/world.ts';
import { WorldTransform } from '../../physics/hierarchy/components.ts';
import { NUMBER } from '../view/frame-buffers.ts';
import { BURST_LENGTH, burstCommand, Bursts } from './bursts.ts';
import { Trail } from './components.ts';
import { checkTint, effectOf, type EffectOptions } from './effect.ts';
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
}

const BURST_KEYS = ['angle', 'vx', 'vy', 'scale', 'tint'];
const NO_OPTIONS: BurstOptions = {};
const MAX_EFFECTS = 128;
const AT_END = { at: 'end', modes: ON_CLIENTS } as const;
const PREDICTING = { modes: ['prediction'], whilePaused: true } as const;

/** Makes the plugin for a game's particle effects, by their names. */
export function particles<Name extends string>(definitions: Record<Name, EffectOptions>): Particles<Name> {
  const names = Object.keys(checkKeys('particles', definitions, Object.keys(definitions ?? {})));
  if (names.length > MAX_EFFECTS) refuse('the number of effects', `at most ${MAX_EFFECTS}`, names.length);
  const effects = names.map((name) => effectOf(name, definitions[name as Name]));
  const feature = defineFeature<Bursts>({
    name: 'particles',
    limits: { names, rings: effects.map(ringSize) },
    components: [Trail],
    events: effects.flatMap(({ on }) => on ?? []),
    memory: [burstsMemory],
    start: (simulation) => new Bursts(simulation, effects),
    steps: [
      { ...PREDICTING, name: 'mute', at: 'start', run: (bursts) => void (bursts.isPredicting = true) },
      { ...PREDICTING, name: 'unmute', at: 'end', run: (bursts) => void (bursts.isPredicting = false) },
      { ...AT_END, name: 'fireOnEvents', whilePaused: true, run: (bursts) => bursts.fireOnEvents() },
      { ...AT_END, name: 'fireTrails', reads: [WorldTransform], run: fireTrails },
      { ...AT_END, name: 'countTick', run: (bursts) => void bursts.ticks++ },
    ],
    commands: [burstCommand],
    reset: (bursts) => bursts.clear(),
    packing: { finish: (bursts, { header }, drawing) => bursts.describe(header[NUMBER], drawing) },
    drawing: async () => (await import('./drawing.ts')).drawingOf(effects),
  });

  const draft = new Float64Array(BURST_LENGTH);
  const burst: Particles['burst'] = (from, effect, x, y, options = NO_OPTIONS) => {
    draft[0] = names.indexOf(effect);
    if (draft[0] < 0) {
      throw new ShoalError('NOT_LISTED', `there is no effect "${effect}". These particles have: ${names.join(', ')}.`);
    }
    checkKeys('a burst', options, BURST_KEYS);
    draft[1] = checkFinite("a burst's x", x);
    draft[2] = checkFinite("a burst's y", y);
    draft[3] = checkFinite("a burst's vx", options.vx ?? 0);
    draft[4] = checkFinite("a burst's vy", options.vy ?? 0);
    draft[5] = checkFinite("a burst's angle", options.angle ?? 0);
    draft[6] = checkNotNegative("a burst's scale", options.scale ?? 1);
    draft[7] = checkTint("a burst's tint", options.tint ?? 0xffffff);
    const context = (from as Tick)?.context;
    if (!context)
      return ((from as World)?.simulation ?? refuse('the first argument', 'a world or a tick', from))
        .get(feature)
        .add(draft);
    // Throws if the game does not list the plugin.
    context.get(feature);
    context.commands.open(burstCommand);
    for (let i = 0; i < BURST_LENGTH; i++) context.commands.write(draft[i]);
  };
  return Object.assign(feature, { burst });
}
