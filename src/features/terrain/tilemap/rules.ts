// The rules with which a game says which parts of a level are walls, and what they cost.
import { checkInteger, checkKeys, refuse } from '../../../core/checks.ts';
import { describe, ShoalError } from '../../../core/errors.ts';
import { pathOf, type Level, type LevelLayer, type LevelProperties } from './level.ts';
import type { ObjectLayer, TileLayer, ValueLayer } from './level.ts';

/** Chooses the cells that meet all of its conditions. */
export interface CellRule {
  /**
   * A name, or a path such as `'Cellar/Walls'`. It chooses the layer's cells that are not empty, or the cells under its
   * objects. Of an IntGrid, its values count and its tiles do not.
   */
  layer?: string;
  /** Tiles, or objects of the `layer`, that have this property, unless it is false, 0 or empty. */
  property?: string;
  /** Tiles, or objects of the `layer`, of this class. */
  type?: string;
  /** These values of an IntGrid, by number or name. */
  values?: readonly (number | string)[];
  /** Tiles that have collision shapes. With `subdivide` the cells under the shapes count, and otherwise the whole tile. */
  shapes?: true;
}

/** Gives cells a cost for navigation. */
export interface CostRule extends CellRule {
  /** From 1 to 255. The default is the value of the rule's `property`. */
  cost?: number;
}

/** What a rule can ask about: a tile, an object, or a value of an IntGrid. */
export interface Subject {
  type?: string;
  properties?: LevelProperties;
  shapes?: readonly unknown[];
  value?: number;
}

/** A rule, resolved for one layer. */
export interface LayerRule {
  layer: TileLayer | ValueLayer | ObjectLayer;
  shapes: boolean;
  /** 1 for a wall, or the cost. It is 0 if the rule does not choose the subject. */
  valueOf(subject: Subject): number;
}

const RULE_KEYS = ['layer', 'property', 'type', 'values', 'shapes'];

export function resolveRules(
  level: Level,
  option: 'walls' | 'costs',
  rules: CostRule | readonly CostRule[] = [],
): LayerRule[] {
  return [rules].flat().flatMap((rule) => {
    checkKeys(`a rule in "${option}"`, rule, option === 'costs' ? [...RULE_KEYS, 'cost'] : RULE_KEYS);
    const { property, type, values, shapes } = rule;
    if (!RULE_KEYS.some((key) => rule[key as keyof CellRule]))
      refuse(`a rule in "${option}"`, `one with ${RULE_KEYS.join(' or ')}`, rule);
    if (values !== undefined && !Array.isArray(values)) refuse('"values"', 'an array', values);
    const layers = layersFor(level, rule);
    for (const name of values?.filter((value) => typeof value === 'string') ?? []) {
      const names = layers.flatMap((layer) => Object.values((layer as ValueLayer).names));
      if (!names.includes(name)) throw unknownName('IntGrid value', name, names);
    }
    return layers.map((layer) => ({
      layer,
      shapes: Boolean(shapes),
      valueOf(subject) {
        const given = property ? propertyOf(subject, property) : undefined;
        if (property && (!given || given === 'false')) return 0;
        if ((type && subject.type !== type) || (shapes && !subject.shapes?.length)) return 0;
        const value = subject.value!;
        if (values && !values.includes(value) && !values.includes((layer as ValueLayer).names[value])) return 0;
        return option === 'walls'
          ? 1
          : checkInteger(`the cost of cells in "${layer.name}"`, rule.cost ?? given, 1, 255);
      },
    }));
  });
}

function propertyOf({ properties = {} }: Subject, name: string): unknown {
  const value = Object.hasOwn(properties, name) ? properties[name] : undefined;
  // A new property in Tiled is text, and early versions had nothing else.
  return typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
}

function layersFor(level: Level, { layer: name, values, property, type, shapes }: CellRule): LayerRule['layer'][] {
  const kind = values ? 'values' : property || type || shapes ? 'tiles' : undefined;
  const candidates = level.layers.filter((layer): layer is LayerRule['layer'] =>
    layer.kind === 'objects' ? name !== undefined && !values : 'cells' in layer && layer.kind === (kind ?? layer.kind),
  );
  if (name === undefined) return candidates;
  const named = layersNamed(candidates, name, `layer of ${kind ?? 'cells'}`);
  return named.some((layer) => layer.kind === 'values') ? named.filter((layer) => layer.kind !== 'tiles') : named;
}

/** All layers of a name, or else those at a path. A path may start with a slash, to choose a layer that is in no group. */
export function layersNamed<T extends LevelLayer>(layers: readonly T[], name: string, what: string): T[] {
  const named = layers.filter((layer) => layer.name === name);
  const found = named.length > 0 ? named : layers.filter((layer) => [name, `/${name}`].includes(pathOf(layer)));
  if (found.length > 0) return found;
  const isShared = (layer: T): boolean => layers.some((other) => other !== layer && other.name === layer.name);
  const known = layers.slice(0, 100).map((layer) => (isShared(layer) ? pathOf(layer).slice(1) : layer.name));
  throw unknownName(what, name, known);
}

function unknownName(what: string, name: unknown, names: readonly string[]): ShoalError {
  const known = [...new Set(names)].join(', ') || 'none';
  return new ShoalError('INVALID_ARGUMENT', `the level has no ${what} named ${describe(name)}. It has: ${known}.`);
}
