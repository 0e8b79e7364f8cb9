import { defineComponent } from '../../../core/definitions/component.ts';
import { between, floatField } from '../../../core/definitions/fields.ts';

/**
 * Makes a collider push, and be pushed by, other solid ones. They move in inverse proportion to `mass`. `bounce` is the
 * share of their approaching velocity that is reflected, from 0 to 1; the larger of a pair's counts.
 */
export const Solid = defineComponent('Solid', {
  mass: floatField(1, { expected: 'from 1e-30 to 1e30', accepts: (mass) => mass >= 1e-30 && mass <= 1e30 }),
  bounce: floatField(0, between(0, 1)),
});
