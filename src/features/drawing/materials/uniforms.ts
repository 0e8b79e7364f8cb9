// The game's own uniforms: what the shader is given, and `app.uniforms`, which checks all that is assigned to it.
import type { Texture, UniformData, UniformGroup } from 'pixi.js';
import { refuse } from '../../../core/checks.ts';
import type { PixiKit } from '../view/drawer.ts';
import { checkUniform, type UniformValue } from './definitions.ts';
import { uniformName } from './shaders.ts';

export class GameUniforms {
  readonly group: UniformGroup;
  /** The sources of the uniforms that are textures, by their names in the shader. */
  readonly sources: Record<string, unknown> = {};
  readonly settable: Record<string, unknown> = {};

  constructor(
    private readonly pixi: PixiKit,
    declared: ReadonlyMap<string, UniformValue>,
  ) {
    const structure: Record<string, UniformData> = { uTime: { value: 0, type: 'f32' } };
    for (const [name, value] of declared) {
      if (value === 'texture') continue;
      const type = typeof value === 'number' ? 'f32' : `vec${value.length}<f32>`;
      structure[uniformName(name)] = { value, type } as UniformData;
    }
    this.group = new pixi.UniformGroup(structure);
    for (const [name, first] of declared) {
      let current = this.assign(name, first, first === 'texture' ? null : first);
      const set = (value: unknown): void => void (current = this.assign(name, first, value));
      Object.defineProperty(this.settable, name, { enumerable: true, get: () => current, set });
    }
    Object.seal(this.settable);
  }

  private assign(name: string, first: UniformValue, value: unknown): unknown {
    const label = `the uniform "${name}"`;
    if (first === 'texture') {
      const texture = (value ?? this.pixi.Texture.EMPTY) as Texture;
      if (!texture.isTexture || texture.destroyed) refuse(label, 'a pixi texture, or null', value);
      this.sources[uniformName(name)] = texture.source;
      return value;
    }
    const [checked, { length }] = [checkUniform(label, value), [first].flat()];
    if ([checked].flat().length !== length) refuse(label, length > 1 ? `a list of ${length}` : 'a number', value);
    return (this.group.uniforms[uniformName(name)] = checked);
  }
}
