// LDtk's entities, and the ways in which the editor fits a picture to one.
import type { Crop, LayerBase, LevelObject, LevelProperties, Tiling } from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';
import type { Tilesets } from './tilesets.ts';

export function fieldsOf(owner: Fields): LevelProperties {
  const entries = owner.list('fieldInstances').map((field) => [field.text('__identifier'), field.raw.__value ?? null]);
  return Object.fromEntries(entries) as LevelProperties;
}

export function readEntity(entity: Fields, definition: Fields, layer: LayerBase, tilesets: Tilesets): LevelObject {
  const [x, y] = entity.numbers('px', 2);
  const pivot = entity.has('__pivot')
    ? entity.numbers('__pivot', 2)
    : ['pivotX', 'pivotY'].map((key) => definition.number(key, 0));
  const [anchorX, anchorY] = [x + layer.offsetX, y + layer.offsetY];
  // Before 0.8, only the definition had a size.
  const [width, height] = ['width', 'height'].map((side) => entity.number(side, definition.number(side, 0)));
  const object: LevelObject = {
    id: entity.text('iid', ''),
    name: entity.text('__identifier'),
    type: entity.text('__identifier'),
    shape: 'rectangle',
    x: anchorX + width * (0.5 - pivot[0]),
    y: anchorY + height * (0.5 - pivot[1]),
    anchorX,
    anchorY,
    width,
    height,
    rotation: 0,
    visible: true,
    tile: 0,
    points: [],
    text: '',
    properties: fieldsOf(entity),
  };
  const picture = entity.child('__tile');
  const source = cropOf(picture);
  if (!source) return object;
  const { crop, box, tiling } = fit(source, object, pivot, definition);
  object.tile = tilesets.tileOfPicture(picture, crop, tiling);
  if (box && (box.width !== width || box.height !== height)) object.tileBox = box;
  const opacity = definition.number('tileOpacity', 1);
  return opacity === 1 ? object : { ...object, opacity };
}

function cropOf(picture: Fields): Crop | undefined {
  // Until 1.0, the four numbers were a list.
  if (!picture.has('x') && !picture.has('srcRect')) return undefined;
  const [x, y, width, height] = picture.has('x')
    ? ['x', 'y', 'w', 'h'].map((key) => picture.number(key))
    : picture.numbers('srcRect', 4);
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** `crop` is the part of the picture that is shown. `box` is its place in the entity, which it fills by default. */
function fit(
  source: Crop,
  { width, height }: LevelObject,
  [pivotX, pivotY]: number[],
  definition: Fields,
): { crop: Crop; box?: Crop; tiling?: Tiling } {
  /** A box of this size that shares its pivot with `outer`. */
  const within = (outer: Crop, width: number, height: number): Crop => {
    return {
      x: outer.x + (outer.width - width) * pivotX,
      y: outer.y + (outer.height - height) * pivotY,
      width,
      height,
    };
  };
  const whole = { x: 0, y: 0, width, height };
  const scales = [width / source.width, height / source.height];
  const mode = width >= 1 && height >= 1 ? definition.text('tileRenderMode', 'Stretch') : 'Stretch';
  switch (mode) {
    case 'FitInside':
      return {
        crop: source,
        box: within(whole, source.width * Math.min(...scales), source.height * Math.min(...scales)),
      };
    case 'Crop': // The name of Cover before 0.8.
    case 'Cover':
      return { crop: within(source, width / Math.max(...scales), height / Math.max(...scales)) };
    case 'FullSizeUncropped':
      return { crop: source, box: within(whole, source.width, source.height) };
    case 'FullSizeCropped': {
      const sides = [Math.min(width, source.width), Math.min(height, source.height)] as const;
      return { crop: within(source, ...sides), box: within(whole, ...sides) };
    }
    case 'Repeat':
    case 'NineSlice': {
      if (scales.every((scale) => scale === 1)) return { crop: source };
      const hasBorders = mode === 'NineSlice' && definition.array('nineSliceBorders').length > 0;
      const borders = hasBorders ? definition.numbers('nineSliceBorders', 4) : [0, 0, 0, 0];
      return { crop: source, tiling: { width, height, borders } };
    }
    default:
      return { crop: source };
  }
}
