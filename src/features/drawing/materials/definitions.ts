// Checks what a game gives `materials`.
import { checkFinite, checkKeys, checkNotNegative, checkRecord, refuse } from '../../../core/checks.ts';
import { ShoalError } from '../../../core/errors.ts';

/** A uniform's first value, which gives its type: a `float`, a `vec2` to `vec4`, or a `sampler2D`. */
export type UniformValue = number | readonly number[] | 'texture';

/** One shader, for `materials`. */
export interface MaterialOptions {
  /** GLSL 300 that defines `vec4 shade(vec4 texel, Sprite sprite)`. Its colours are not premultiplied. */
  glsl: string;
  /** What the page may set through `app.uniforms`. All materials share one set of names. */
  uniforms?: Readonly<Record<string, UniformValue>>;
  /** How far beyond its picture a sprite is drawn, in world units. The default is 0. */
  margin?: number;
}

export interface Definition {
  name: string;
  /** Each gets what the one before has returned. */
  stages: string[];
  margin: number;
}

/** A record has a byte for its material. */
const MAX_MATERIALS = 255;
/** What WebGL2 promises a fragment shader, less the sprites' textures and the light map. */
const MAX_TEXTURES = 3;

export function checkUniform(name: string, value: unknown): number | readonly number[] {
  if (!Array.isArray(value)) return checkFinite(name, value);
  if (value.length < 2 || value.length > 4) refuse(name, 'a list of 2 to 4 numbers', value);
  return Object.freeze(value.map((each) => checkFinite(name, each)));
}

export function readMaterials(given: Record<string, MaterialOptions | readonly MaterialOptions[]>): {
  definitions: Definition[];
  uniforms: Map<string, UniformValue>;
} {
  const entries = Object.entries(checkRecord('materials', given));
  if (entries.length === 0 || entries.length > MAX_MATERIALS) {
    refuse('the number of materials', `from 1 to ${MAX_MATERIALS}`, entries.length);
  }
  const uniforms = new Map<string, UniformValue>();
  const declare = ([name, value]: [string, UniformValue]): void => {
    if (!/^[a-z]\w*$/i.test(name)) refuse("a uniform's name", 'letters, digits and underscores', name);
    const checked = value === 'texture' ? value : checkUniform(`the uniform "${name}"`, value);
    if (String(uniforms.get(name) ?? checked) !== String(checked)) {
      throw new ShoalError('DUPLICATE_NAME', `two materials declare the uniform "${name}" with different values.`);
    }
    uniforms.set(name, checked);
  };
  const definitions = entries.map(([name, stages]): Definition => {
    const definition = { name, stages: [] as string[], margin: 0 };
    for (const stage of [stages].flat()) {
      const of = (key: string): string => `"${key}" of the material "${name}"`;
      const {
        glsl,
        margin = 0,
        uniforms = {},
      } = checkKeys(`the material "${name}"`, stage, ['glsl', 'uniforms', 'margin']);
      if (typeof glsl !== 'string' || !/\bshade\b/.test(glsl)) refuse(of('glsl'), 'GLSL that defines shade', glsl);
      Object.entries(checkRecord(of('uniforms'), uniforms)).forEach(declare);
      definition.stages.push(glsl);
      definition.margin = Math.max(definition.margin, checkNotNegative(of('margin'), margin));
    }
    return definition;
  });
  const textures = [...uniforms.values()].filter((value) => value === 'texture').length;
  if (textures > MAX_TEXTURES) refuse('the number of uniforms that are textures', `at most ${MAX_TEXTURES}`, textures);
  return { definitions, uniforms };
}
