// Tiled's layers. Groups are flattened, and hand down how they look.
import { multiplyColours } from '../../core/math/colours.ts';
import type { Crop, LayerBase, Level, LevelLayer } from '../../features/terrain/tilemap/level.ts';
import { sizeOf, type Fields } from '../fields.ts';
import { readCells, readChunks } from './cells.ts';
import { readObject, type ObjectSpace } from './objects.ts';
import { propertiesOf } from './properties.ts';

export interface FlatLayer {
  fields: Fields;
  base: LayerBase;
}

export interface MapContext {
  grid: Pick<Level, 'width' | 'height' | 'tileWidth' | 'tileHeight'>;
  /** The cells that an infinite map uses. */
  extent: Crop | undefined;
  space: ObjectSpace;
  applyTemplate(object: Fields): Fields;
}

export function flatten(parent: Fields, group?: LayerBase): FlatLayer[] {
  return parent.list('layers').flatMap((fields) => {
    const tint = fields.color('tintcolor');
    const mode = fields.text('mode', 'normal');
    const blendMode = mode === 'normal' ? group?.blendMode : mode;
    const base: LayerBase = {
      name: fields.text('name', ''),
      type: fields.text('class', ''),
      groups: group ? [...group.groups, group.name] : [],
      visible: fields.flag('visible', true) && (group?.visible ?? true),
      opacity: fields.number('opacity', 1) * (tint?.alpha ?? 1) * (group?.opacity ?? 1),
      tint: multiplyColours(tint?.rgb, group?.tint),
      ...(blendMode && { blendMode }),
      offsetX: fields.number('offsetx', 0) + (group?.offsetX ?? 0),
      offsetY: fields.number('offsety', 0) + (group?.offsetY ?? 0),
      parallaxX: fields.number('parallaxx', 1) * (group?.parallaxX ?? 1),
      parallaxY: fields.number('parallaxy', 1) * (group?.parallaxY ?? 1),
      properties: propertiesOf(fields),
    };
    // Each layer has a list of the groups around it.
    fields.file.spendOnRecords(sizeOf(base));
    return fields.raw.type === 'group' ? flatten(fields, base) : [{ fields, base }];
  });
}

export function readLayer({ fields, base }: FlatLayer, { grid, extent, space, applyTemplate }: MapContext): LevelLayer {
  switch (fields.choice('type', ['tilelayer', 'objectgroup', 'imagelayer'])) {
    case 'tilelayer': {
      const { width, height } = extent ?? {
        width: fields.integer('width', 0, grid.width),
        height: fields.integer('height', 0, grid.height),
      };
      const cells = extent ? readChunks(fields, extent) : readCells(fields, fields, width, height);
      return {
        kind: 'tiles',
        ...base,
        ...grid,
        width,
        height,
        cells,
        stacked: false,
        anchorX: 0,
        anchorY: 1,
        loose: [],
      };
    }
    case 'objectgroup': {
      const moved = { ...space, origin: { x: space.origin.x + base.offsetX, y: space.origin.y + base.offsetY } };
      const objects = fields.list('objects').map((object) => readObject(applyTemplate(object), moved));
      return { kind: 'objects', ...base, objects, topDown: fields.text('draworder', 'topdown') === 'topdown' };
    }
    case 'imagelayer':
      return {
        kind: 'image',
        ...base,
        // Before 0.15, the offset was called x and y.
        offsetX: base.offsetX + fields.number('x', 0),
        offsetY: base.offsetY + fields.number('y', 0),
        image: fields.picture('image'),
        transparentColor: fields.color('transparentcolor')?.rgb ?? null,
        crop: null,
        scaleX: 1,
        scaleY: 1,
        repeatX: fields.flag('repeatx', false),
        repeatY: fields.flag('repeaty', false),
      };
  }
}
