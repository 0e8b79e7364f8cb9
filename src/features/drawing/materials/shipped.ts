// Three materials, written as a game would write its own. Each reads another of the four numbers by default, so a list
// can combine them.
import { checkKeys, checkNotNegative, checkPositive, refuse } from '../../../core/checks.ts';
import { checkTint } from '../view/components.ts';
import { colour, float } from '../view/glsl.ts';
import type { MaterialOptions } from './definitions.ts';

/** One of the four numbers of `Material`. */
export type MaterialNumber = 'a' | 'b' | 'c' | 'd';

/** What `teamColors` takes after the colours. */
export interface TeamColorsOptions {
  /**
   * The name of a uniform that the page sets to a texture which is laid out as the sprite's own. The sprite is multiplied
   * by the team's colour where that is white. By default the mask is in the picture: all that is magenta is recoloured.
   */
  mask?: string;
  /** The number that holds the team. The default is `'a'`. */
  number?: MaterialNumber;
}

/** What `outline` takes. */
export interface OutlineOptions {
  /** The default is white. */
  tint?: number;
  /** In world units. The default is 1. */
  width?: number;
  /** The number that holds its opacity, from 0 to 1. The default is `'b'`. */
  number?: MaterialNumber;
}

/** What `dissolve` takes. */
export interface DissolveOptions {
  /** The colour of the glowing edge. The default is orange. */
  tint?: number;
  /** About how large the holes start, in world units. The default is 6. */
  grain?: number;
  /** The number that holds how much is gone, from 0 to 1. The default is `'c'`. */
  number?: MaterialNumber;
}

const MAX_TEAMS = 64;

function numberOf(name: MaterialNumber): string {
  return ['a', 'b', 'c', 'd'].includes(name) ? `sprite.${name}` : refuse('"number"', '"a", "b", "c" or "d"', name);
}

/** A material that paints the masked part of a sprite in its team's colour. Teams are counted from 0. */
export function teamColors(tints: readonly number[], options: TeamColorsOptions = {}): MaterialOptions {
  const { mask, number = 'a' } = checkKeys('teamColors', options, ['mask', 'number']);
  if (!Array.isArray(tints) || tints.length === 0 || tints.length > MAX_TEAMS) {
    refuse("the teams' colours", `a list of 1 to ${MAX_TEAMS}`, tints);
  }
  const painted =
    mask === undefined
      ? 'texel.rgb + max(min(texel.r, texel.b) - texel.g, 0.0) * (team - vec3(1.0, 0.0, 1.0))'
      : `texel.rgb * mix(vec3(1.0), team, texture(${mask}, sprite.uv).r)`;
  return {
    uniforms: mask === undefined ? {} : { [mask]: 'texture' },
    glsl: `vec4 shade(vec4 texel, Sprite sprite) {
  const vec3 teams[] = vec3[](${tints.map((tint) => colour(checkTint("a team's colour", tint)))});
  vec3 team = teams[clamp(int(${numberOf(number)} + 0.5), 0, ${tints.length - 1})];
  return vec4(${painted}, texel.a);
}`,
  };
}

/** A material that draws a line around what is opaque in a sprite's picture. The line glows. */
export function outline(options: OutlineOptions = {}): MaterialOptions {
  const { tint = 0xffffff, width = 1, number = 'b' } = checkKeys('outline', options, ['tint', 'width', 'number']);
  return {
    margin: checkNotNegative('"width"', width),
    glsl: `vec4 shade(vec4 texel, Sprite sprite) {
  if (${numberOf(number)} <= 0.0 || texel.a == 1.0) return texel;
  float around = 0.0;
  for (float turn = 0.0; turn < 6.2; turn += ${float(Math.PI / (width > 1 ? 8 : 4))}) {
    around = max(around, pictureAt(sprite.point + vec2(cos(turn), sin(turn)) * ${float(width)} / sprite.size).a);
  }
  float line = around * min(${numberOf(number)}, 1.0) * (1.0 - texel.a);
  float alpha = max(texel.a + line, 1e-6);
  glow = max(glow, line / alpha);
  return vec4((texel.rgb * texel.a + ${colour(checkTint('"tint"', tint))} * line) / alpha, alpha);
}`,
  };
}

/** A material that eats a sprite away in holes with a glowing edge. */
export function dissolve(options: DissolveOptions = {}): MaterialOptions {
  const { tint = 0xff8020, grain = 6, number = 'c' } = checkKeys('dissolve', options, ['tint', 'grain', 'number']);
  checkPositive('"grain"', grain);
  return {
    glsl: `vec4 shade(vec4 texel, Sprite sprite) {
  if (${numberOf(number)} <= 0.0) return texel;
  vec2 at = sprite.point * sprite.size / ${float(grain)};
  float height = smoothstep(0.1, 0.9, 0.7 * noise(at) + 0.3 * noise(at * 2.7));
  // How far above the rising level this point is, in widths of the edge.
  float above = (height - ${numberOf(number)}) / 0.1;
  float edge = (1.0 - smoothstep(0.0, 1.0, above)) * min(${numberOf(number)} * 10.0, 1.0);
  glow = max(glow, edge);
  float kept = ${numberOf(number)} < 1.0 ? smoothstep(-0.2, 0.0, above) : 0.0;
  return vec4(mix(texel.rgb, ${colour(checkTint('"tint"', tint))}, edge), texel.a * kept);
}`,
  };
}
