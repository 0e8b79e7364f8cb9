import { checkKeys, refuse } from '../../../core/checks.ts';
import { defineBuiltIn, defineComponent, type Component, type Part } from '../../../core/definitions/component.ts';
import { between, choiceField, entityField, intField, type Field } from '../../../core/definitions/fields.ts';
import type { Entity } from '../../../core/entities/handles.ts';
import { CONFINE_BOUNCE, CONFINE_CLAMP, CONFINE_DESTROY, CONFINE_WRAP } from './kernels/modes.ts';

/**
 * Where an entity's centre is, relative to its parent if it has one. Positions are in world units and angles in
 * radians: 0 is +x, and a positive angle turns +x toward +y. A 2D game ignores `z`, `rotationX`, `rotationY` and `scaleZ`.
 */
export const Transform = defineComponent('Transform', {
  x: 0,
  y: 0,
  z: 0,
  rotation: 0,
  rotationX: 0,
  rotationY: 0,
  scaleX: 1,
  scaleY: 1,
  scaleZ: 1,
});

/** World units a second, and for `spin` radians a second. */
export const Velocity = defineComponent('Velocity', { x: 0, y: 0, z: 0, spin: 0 });

/** Keeps the engine from moving or pushing an entity. Its collider is then indexed again only when it changes. */
export const Static = defineComponent('Static');

/** The component that keeps an entity inside the game's bounds, with a maker for each way of doing so. */
export interface ConfineComponent extends Component<{ mode: Field<'int'> }> {
  /** Reflects its position and velocity. */
  bounce(): Part;
  /** Holds it at the edge, and leaves its velocity. */
  clamp(): Part;
  /** Brings it back in on the other side. */
  wrap(): Part;
  /** Destroys it. */
  destroy(): Part;
}

const mode: Field<'int'> = { kind: 'int', initial: CONFINE_BOUNCE, rule: between(CONFINE_BOUNCE, CONFINE_DESTROY) };
const confine = defineComponent('Confine', { mode });

/** What happens when an entity's centre leaves the game's `bounds`. Children and statics are not confined. */
export const Confine: ConfineComponent = Object.assign(confine, {
  bounce: () => confine({ mode: CONFINE_BOUNCE }),
  clamp: () => confine({ mode: CONFINE_CLAMP }),
  wrap: () => confine({ mode: CONFINE_WRAP }),
  destroy: () => confine({ mode: CONFINE_DESTROY }),
});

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

const patternFields = {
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
export interface PatternComponent extends Component<typeof patternFields> {
  /** Straight along its rotation. */
  linear(options: { speed: number }): Part;
  /** Along its rotation, swinging smoothly from side to side. */
  sine(options: WaveOptions): Part;
  /** The same in straight lines. */
  zigzag(options: WaveOptions): Part;
  /** Turns to face `target` and heads for it, never past it. While there is none, it flies straight on. */
  follow(options: { speed: number; target: Entity }): Part;
}

const pattern = defineBuiltIn('Pattern', patternFields, { requires: [Transform, Velocity] });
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
