import { checkFinite, checkKeys, refuse } from '../../../core/checks.ts';
import { ComponentPart, defineComponent, type Part } from '../../../core/definitions/component.ts';
import { between, flagField, floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import type { Field, FieldRule } from '../../../core/definitions/fields.ts';
import { ShoalError } from '../../../core/errors.ts';

export const ALL_LAYERS = 0xffff;

/** Upper bits that are all set come from `~LAYER` or −1, and name no layer. */
export const LAYER_SET: FieldRule = {
  expected: 'a set of the 16 layers (bits 0 to 15)',
  accepts: (bits) => bits >>> 16 === 0 || bits >>> 16 === 0xffff,
};

const size = floatField(0, NOT_NEGATIVE);
const layers = (initial: number): Field<'bits'> => ({ kind: 'bits', initial, rule: LAYER_SET });
const flag = flagField();

/** A shape that collides: a sphere if its `radius` is above 0, else a box. Make one with `box`, `sphere` or `circle`. */
export const Collider = defineComponent('Collider', {
  width: size,
  height: size,
  depth: size,
  radius: size,
  offsetX: 0,
  offsetY: 0,
  offsetZ: 0,
  layer: layers(1),
  mask: layers(ALL_LAYERS),
  events: flag,
  fast: flag,
});

/**
 * Makes a collider push, and be pushed by, other solid ones. They move in inverse proportion to `mass`. `bounce` is the
 * share of their approaching velocity that is reflected, from 0 to 1; the larger of a pair's counts.
 */
export const Solid = defineComponent('Solid', {
  mass: floatField(1, { expected: 'from 1e-30 to 1e30', accepts: (mass) => mass >= 1e-30 && mass <= 1e30 }),
  bounce: floatField(0, between(0, 1)),
});

/** What every shape takes. */
export interface ColliderOptions {
  /** The shape's centre in the entity's own space, so it follows rotation and scale. */
  offsetX?: number;
  offsetY?: number;
  offsetZ?: number;
  /** The layers it is in, of 16. The default is 1. */
  layer?: number;
  /** The layers it meets. The default is all. Two colliders meet when each one's mask has a layer of the other. */
  mask?: number;
  /** Whether its pairs are listed in `began` and `ended`. */
  events?: boolean;
  /** Whether it is swept along each tick's movement, so that it cannot pass through anything. */
  fast?: boolean;
}

/** A corner of a box: `[x, y]` or `[x, y, z]`. */
export type Corner = readonly [x: number, y: number, z?: number] | readonly number[];

/** A box's full size around its centre, or its corners in the entity's own space. */
export type BoxOptions = ColliderOptions &
  ({ width: number; height: number; depth?: number } | { min: Corner; max: Corner });

/** A sphere's or a circle's size. */
export type SphereOptions = ColliderOptions & { radius: number };

export const COMMON_KEYS = ['offsetX', 'offsetY', 'offsetZ', 'layer', 'mask', 'events', 'fast'];
const SIZED_KEYS = ['width', 'height', 'depth', ...COMMON_KEYS];
const CORNERED_KEYS = ['min', 'max', ...COMMON_KEYS];
const SPHERE_KEYS = ['radius', ...COMMON_KEYS];

/** A box collider. It stays axis-aligned however the entity turns. */
export function box(options: BoxOptions): Part {
  if (typeof options === 'object' && options !== null && 'min' in options) return boxBetween(options);
  checkKeys('box', options, SIZED_KEYS);
  if (options.width === undefined || options.height === undefined) {
    throw new ShoalError('INVALID_ARGUMENT', 'box needs "width" and "height", or "min" and "max".');
  }
  // A shape names every size, so that it replaces another kind of shape in a prefab.
  return Collider({ ...options, radius: 0 });
}

function boxBetween(options: ColliderOptions & { min: Corner; max: Corner }): Part {
  const { min, max, ...rest } = checkKeys('box', options, CORNERED_KEYS);
  const [low, high] = [checkCorner('box.min', min), checkCorner('box.max', max)];
  if (low.some((value, axis) => value > high[axis])) {
    throw new ShoalError('INVALID_ARGUMENT', `box.min [${min}] must not exceed box.max [${max}] on any axis.`);
  }
  const [width, height, depth] = low.map((value, axis) => high[axis] - value);
  const [offsetX, offsetY, offsetZ] = (['offsetX', 'offsetY', 'offsetZ'] as const).map(
    (name, axis) => checkFinite(`box.${name}`, rest[name] ?? 0) + (low[axis] + high[axis]) / 2,
  );
  return Collider({ ...rest, width, height, depth, radius: 0, offsetX, offsetY, offsetZ });
}

export function checkCorner(name: string, corner: Corner): number[] {
  if (corner?.length !== 2 && corner?.length !== 3) refuse(name, '[x, y] or [x, y, z]', corner);
  return [corner[0], corner[1], corner[2] ?? 0].map((value, axis) => checkFinite(`${name}[${axis}]`, value));
}

/** The fields of a shape for a query, with NaN for those not given. */
export function shapeValues(shape: Part): number[] {
  if (shape instanceof ComponentPart && (shape.component as typeof Collider).fields === Collider.fields)
    return shape.values;
  return refuse('the shape', 'what box, circle or sphere returns', shape);
}

function round(name: string, options: SphereOptions): Part {
  if (checkKeys(name, options, SPHERE_KEYS).radius === undefined) {
    throw new ShoalError('INVALID_ARGUMENT', `${name} needs a "radius".`);
  }
  return Collider({ ...options, width: 0, height: 0, depth: 0 });
}

/** A sphere collider. In a 2D game it is a circle. */
export function sphere(options: SphereOptions): Part {
  return round('sphere', options);
}

/** The same as `sphere`, under the name that suits a 2D game. */
export function circle(options: SphereOptions): Part {
  return round('circle', options);
}
