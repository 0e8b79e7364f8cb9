import { componentsOf } from '../../../core/definitions/component.ts';
import { floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';

const defineOwn = componentsOf('lifetimes');

/** Destroys its entity when the time is up. It needs the plugin `lifetimes`. */
export const Lifetime = defineOwn('Lifetime', {
  /** How long is left. */
  seconds: floatField(1, NOT_NEGATIVE),
  /** In its last seconds, this many, the entity and its descendants are drawn ever fainter. */
  fade: floatField(0, NOT_NEGATIVE),
});
