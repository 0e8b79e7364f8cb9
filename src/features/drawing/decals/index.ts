// Marks on the ground. Like particles they are not state. The lead keeps the latest stamps in a ring, and the page paints
// each one once into a picture of the ground around the view, so a frame costs the same however many there are.
import { checkFinite, checkInteger, checkKeys, checkRecord, refuse } from '../../../core/checks.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Tick } from '../../../world/tick.ts';
import type { World } from '../../../world/world.ts';
import { emitterSteps, Trigger } from '../view/emitter.ts';
import { RECORDS_PER_ROW } from '../view/kernels/format.ts';
import { wholeRows } from '../view/memory.ts';
import { decalOf, type DecalOptions } from './kinds.ts';
import { stampsMemory } from './memory.ts';
import { Stamps } from './stamps.ts';

/** What `decals` takes after the kinds. */
export interface DecalsOptions {
  /** They lie behind the sprites of this `zIndex`, and over all lower ones. The default, −0.5, is just over a map. */
  zIndex?: number;
  /** How many of the latest stamps are kept, at 32 bytes each. The default is 131,072. */
  maxStamps?: number;
}

/** What one stamp may change of its decal. */
export interface StampOptions {
  /** In radians. The default is a random one. */
  angle?: number;
  /** Multiplies its size. */
  scale?: number;
  /** Multiplied with the decal's. */
  tint?: number;
}

/** A game's marks on the ground, to list under `plugins`. */
export interface Decals<Name extends string = string> extends Plugin {
  /** Leaves a mark at a point of the world, from `setup` or any system. */
  stamp(from: World | Tick<number>, decal: Name, x: number, y: number, options?: StampOptions): void;
  /** Wipes all marks. `world.clear()`, a `reset` and a `load` do so too. */
  wipe(world: World): void;
}

const STAMP_KEYS = ['angle', 'scale', 'tint'];
const NO_OPTIONS: StampOptions = {};

/** Makes the plugin for a game's decals, by their names. */
export function decals<Name extends string>(
  definitions: Record<Name, DecalOptions>,
  options: DecalsOptions = {},
): Decals<Name> {
  const names = Object.keys(checkRecord('decals', definitions));
  const kinds = names.map((name) => decalOf(name, definitions[name as Name]));
  const { zIndex = -0.5, maxStamps = 2 ** 17 } = checkKeys('the options of decals', options, ['zIndex', 'maxStamps']);
  checkFinite('"zIndex"', zIndex);
  const trigger = new Trigger('decal', names);
  const feature = defineFeature<Stamps>({
    name: 'decals',
    limits: { names, ringSize: wholeRows(checkInteger('"maxStamps"', maxStamps, 1, RECORDS_PER_ROW ** 2)) },
    events: kinds.flatMap(({ on }) => on ?? []),
    memory: [stampsMemory],
    start: (simulation) => new Stamps(simulation, kinds),
    steps: emitterSteps(),
    commands: [trigger.command],
    clear: (stamps) => stamps.clear(),
    reset: (stamps) => stamps.clear(),
    packing: { finish: (stamps, { index }, drawing) => stamps.describe(index, drawing) },
    drawing: async () => (await import('./drawing.ts')).drawingOf(kinds, zIndex),
  });
  const methods: Omit<Decals, keyof Plugin> = {
    stamp(from, decal, x, y, stampOptions = NO_OPTIONS) {
      trigger.fill(decal, x, y, checkKeys('a stamp', stampOptions, STAMP_KEYS));
      trigger.fire(feature, from);
    },
    wipe: (world) => (world?.simulation ?? refuse('the argument of wipe', 'a world', world)).get(feature).clear(),
  };
  return Object.assign(feature, methods);
}
