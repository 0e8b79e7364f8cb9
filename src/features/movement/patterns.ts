// Ready-made motion. Just before movement, a pattern writes the tick's exact displacement into Velocity, so sweeps and
// interpolation treat it like any other. The loops are in kernels/assembly/space/patterns.ts.
import { checkKeys, refuse } from '../../core/checks.ts';
import { defineBuiltIn, type Component, type Part } from '../../core/definitions/component.ts';
import { choiceField, entityField, intField } from '../../core/definitions/fields.ts';
import type { Entity } from '../../core/entities/handles.ts';
import { Transform, Velocity } from './components.ts';

/** What `Pattern.sine` and `Pattern.zigzag` take. */
export interface WaveOptions {
  /** World units a second, along the entity's rotation. */
  speed: number;
  /** How far it swings to each side, in world units. */
  amplitude: number;
  /** Hertz. */
  frequency: number;
  /** Where in its cycle it starts, in radians. */
  phase?: number;
}

const fields = {
  mode: choiceField(['linear', 'sine', 'zigzag', 'follow']), // in the order of the PATTERN_ constants
  speed: 0,
  amplitude: 0,
  frequency: 0,
  phase: 0,
  target: entityField(),
  /** How many ticks it has run. */
  age: intField(),
};

/** The component that moves an entity along a path, with a maker for each kind. Speeds are world units a second. */
export interface PatternComponent extends Component<typeof fields> {
  /** Straight along its rotation. */
  linear(options: { speed: number }): Part;
  /** Along its rotation, swinging smoothly from side to side. */
  sine(options: WaveOptions): Part;
  /** The same in straight lines. */
  zigzag(options: WaveOptions): Part;
  /** Turns to face `target` and heads for it, never past it. While there is none, it flies straight on. */
  follow(options: { speed: number; target: Entity }): Part;
}

const pattern = defineBuiltIn('Pattern', fields, { requires: [Transform, Velocity] });
const WAVE_KEYS = ['speed', 'amplitude', 'frequency', 'phase'];

function maker(mode: 'linear' | 'sine' | 'zigzag' | 'follow', keys: string[]): (options: object) => Part {
  return (options) => {
    const given = checkKeys(`Pattern.${mode}`, options as Record<string, unknown>, keys);
    for (const key of keys) {
      if (key !== 'phase' && given[key] === undefined) refuse(`"${key}" of Pattern.${mode}`, 'given', undefined);
    }
    return pattern({ mode, ...options });
  };
}

/** Ready-made motion. It adds `Velocity` if need be, and overwrites all of it but `spin` in every tick. */
export const Pattern: PatternComponent = Object.assign(pattern, {
  linear: maker('linear', ['speed']),
  sine: maker('sine', WAVE_KEYS),
  zigzag: maker('zigzag', WAVE_KEYS),
  follow: maker('follow', ['speed', 'target']),
});
