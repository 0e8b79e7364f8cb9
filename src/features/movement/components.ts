import { defineComponent, type Component } from '../../core/definitions/component.ts';
import type { Part } from '../../core/definitions/component.ts';
import { between, type Field } from '../../core/definitions/fields.ts';
import { CONFINE_BOUNCE, CONFINE_CLAMP, CONFINE_DESTROY, CONFINE_WRAP } from '../../core/kernels/constants.ts';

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

/** Makes an entity move only by `set` and `teleport`. Its collider then costs nothing in a tick. */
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
