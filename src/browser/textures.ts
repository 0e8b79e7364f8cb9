// Matches the game's frames with the pixi textures that a page gives.
import type { Spritesheet, Texture } from 'pixi.js';
import { refuse } from '../core/checks.ts';
import { ShoalError } from '../core/errors.ts';
import type { Schema } from '../core/schema.ts';
import { cellRanges } from '../features/drawing/view/frames.ts';

/** A texture for each of the game's frames, or a list for one with several cells; or a sprite sheet that has them. */
export type Textures = Readonly<Record<string, Texture | readonly Texture[]>> | Spritesheet;

/** The textures of each frame's cells. An empty list drops those that the frame had. */
export type FrameTextures = Map<string, readonly Texture[]>;

function isSheet(textures: Textures): textures is Spritesheet {
  return typeof textures.parse === 'function';
}

function lookUp(textures: Textures, name: string, count: number): Texture[] {
  const given = isSheet(textures)
    ? (count === 1 && textures.textures[name]) || textures.animations[name]
    : Object.hasOwn(textures, name) && textures[name];
  return given ? [given].flat() : [];
}

/** How many cells each frame has that the page gives textures for. Plugins that draw bring their own. */
function pageFrames({ game, plugins }: Schema): [name: string, count: number][] {
  const ofPlugins = new Set(plugins.flatMap(({ drawing, frames = {} }) => (drawing ? Object.keys(frames) : [])));
  return [...cellRanges(game.frames)].flatMap(([name, { count }]) => (ofPlugins.has(name) ? [] : [[name, count]]));
}

/** Checks `textures` against the game. With `mayLack`, frames that it has nothing for are left out. */
export function matchTextures(schema: Schema, textures: Textures, mayLack: boolean): FrameTextures {
  if (typeof textures !== 'object' || textures === null) refuse('"textures"', 'an object of pixi textures', textures);
  const matched: FrameTextures = new Map();
  for (const [name, count] of pageFrames(schema)) {
    const list = lookUp(textures, name, count);
    if (list.length === 0 && mayLack) continue;
    if (list.length !== count || !list.every((texture) => texture?.isTexture && !texture.destroyed)) {
      const needed = count === 1 ? 'a pixi texture' : `${count} pixi textures`;
      const found = list.length === 0 ? 'none' : list.length === count ? 'something else' : list.length;
      const advice = list.length === 0 ? ' To add it after the start, give play "lateTextures: true".' : '';
      const detail = `the frame "${name}" needs ${needed}, and "textures" has ${found} under that name.`;
      throw new ShoalError('MISSING_TEXTURE', detail + advice);
    }
    matched.set(name, list);
  }
  return matched;
}

export function texturesToAdd(schema: Schema, textures: Textures): FrameTextures {
  const matched = matchTextures(schema, textures, true);
  if (matched.size > 0) return matched;
  throw new ShoalError('MISSING_TEXTURE', `none of these textures has the name of one of the game's "frames".`);
}

export function texturesToDrop(schema: Schema, given: readonly string[] | Textures): FrameTextures {
  if (typeof given !== 'object' || given === null)
    refuse('the textures to drop', 'a list of names, or textures', given);
  const frames = new Map(pageFrames(schema));
  const names: readonly string[] = Array.isArray(given)
    ? given
    : [...frames].flatMap(([name, count]) => (lookUp(given as Textures, name, count).length > 0 ? [name] : []));
  for (const name of names) if (!frames.has(name)) refuse('a texture to drop', `one of the game's "frames"`, name);
  return new Map(names.map((name) => [name, []]));
}
