// The entities that a level's objects become.
import { checkRecord } from '../../../core/checks.ts';
import type { Part } from '../../../core/definitions/component.ts';
import { Sprite } from '../../drawing/view/components.ts';
import { Transform } from '../../physics/movement/components.ts';
import { pictureFrame } from './art.ts';
import { detailsOf, FLIP_X, FLIP_Y, TILE_MASK, tilesetOf } from './level.ts';
import type { Level, LevelObject, ObjectLayer } from './level.ts';

type Parts = Part | readonly Part[];

export type ObjectRules = Readonly<Record<string, Parts | ((object: LevelObject, layer: ObjectLayer) => Parts | null)>>;

export interface Spawns {
  parts: Map<LevelObject, Part[]>;
  /** The tile that each of the plugin's frames shows. */
  pictures: number[];
}

/** `depths` has the `zIndex` of each layer. */
export function spawnsOf({ layers, tilesets }: Level, rules: ObjectRules = {}, depths: readonly number[]): Spawns {
  checkRecord('"objects"', rules);
  const parts = new Map<LevelObject, Part[]>();
  const frames = new Map<number, string>();
  layers.forEach((layer, i) => {
    if (layer.kind !== 'objects') return;
    for (const object of layer.objects.filter(({ type }) => Object.hasOwn(rules, type))) {
      const rule = rules[object.type];
      const own = typeof rule === 'function' ? rule(object, layer) : rule;
      if (own === null) continue;
      const { x, y, rotation } = object;
      const first = [Transform({ x, y, rotation })];
      const tile = object.tile & TILE_MASK;
      const hasPicture = tile !== 0 && (detailsOf(tilesets, tile)?.image ?? tilesetOf(tilesets, tile)?.image);
      if (hasPicture && object.visible && layer.visible) {
        if (!frames.has(tile)) frames.set(tile, pictureFrame(frames.size));
        first.push(...spriteOf(object, layer, frames.get(tile)!, depths[i]));
      }
      parts.set(object, first.concat(own));
    }
  });
  return { parts, pictures: [...frames.keys()] };
}

function spriteOf(object: LevelObject, layer: ObjectLayer, frame: string, zIndex: number): Part[] {
  const { tile, tileBox: box, opacity = 1 } = object;
  const { width, height } = box ?? object;
  const anchor = box && { anchorX: (object.width / 2 - box.x) / width, anchorY: (object.height / 2 - box.y) / height };
  const look = { tint: layer.tint, alpha: layer.opacity * opacity, additive: layer.blendMode === 'add' };
  return [
    Transform({ scaleX: tile & FLIP_X ? -1 : 1, scaleY: tile & FLIP_Y ? -1 : 1 }),
    Sprite({ frame, width, height, ...anchor, ...look, zIndex }),
  ];
}
