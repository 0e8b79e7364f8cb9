import { componentsOf } from '../../../core/definitions/component.ts';
import { NAME_FIELD } from '../view/frames.ts';

const defineOwn = componentsOf('materials');

/** Draws its entity's sprite through a shader. It needs the plugin `materials`. */
export const Material = defineOwn('Material', {
  /** One of the plugin's materials, by default the first. The column holds its `frameId`. */
  name: NAME_FIELD,
  /** Four numbers for the shader. They reach it as half floats: whole numbers up to 2,048, or three decimal digits. */
  a: 0,
  b: 0,
  c: 0,
  d: 0,
});
