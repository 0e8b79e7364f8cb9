import { array, defineMemory } from '../../../core/memory/regions.ts';
import { FORM_NUMBERS } from './kernels/format.ts';

/** Each has a form for each row; see kernels/forms.ts. Only those of oriented colliders are written. */
export const orientedMemory = defineMemory('oriented', {
  /** As the indexes of the latest pass have them, and as the one for queries between ticks does. */
  forms: array(Float32Array, ({ rows }) => rows * FORM_NUMBERS),
  liveForms: array(Float32Array, ({ rows }) => rows * FORM_NUMBERS),
  /** In the order of the solids' bodies. */
  bodyForms: array(Float32Array, ({ rows }) => rows * FORM_NUMBERS),
});
