// Object templates. An instance has only what it changes, and a template numbers its tile by a tileset of its own.
import { TILE_MASK } from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';
import { readDocument } from './document.ts';
import { MARKED_SHAPES } from './objects.ts';
import { propertiesOf, typeOf } from './properties.ts';
import { loadTileset, type LoadedTileset } from './tilesets.ts';

/** The numbers left to a map's last tileset when another is put after it. The file need not say how many it uses. */
const TILESET_ROOM = 2 ** 20;

/** An estimate of what each of a template's attributes takes in an instance. */
const KEY_BYTES = 32;

/** Reads each template that `objects` name, once. A tileset that the map lacks is added to `tilesets`. */
export async function loadTemplates(objects: Fields[], tilesets: LoadedTileset[]): Promise<(object: Fields) => Fields> {
  const instances = objects.filter((object) => object.has('template'));
  const files = new Map(instances.map((object) => [object.text('template'), object.file]));
  const documents = await Promise.all([...files].map(([path, map]) => readDocument(map.sibling(path), 'template')));
  const templates = new Map<string, Fields['raw']>();
  for (const [i, path] of [...files.keys()].entries()) templates.set(path, await readTemplate(documents[i], tilesets));

  return (object) => {
    if (!object.has('template')) return object;
    const template = { ...templates.get(object.text('template')) };
    object.file.spendOnRecords(Object.keys(template).length * KEY_BYTES);
    if (MARKED_SHAPES.some((shape) => object.has(shape))) for (const shape of MARKED_SHAPES) delete template[shape];
    const merged = object.over(template);
    merged.raw.properties = { ...(template.properties as object), ...propertiesOf(object) };
    return merged;
  };
}

async function readTemplate(document: Fields, tilesets: LoadedTileset[]): Promise<Fields['raw']> {
  if (!document.has('object')) document.wrong('object', 'an object');
  const object = document.child('object');
  let gid = object.integer('gid', 0, 0);
  if (gid !== 0) {
    const reference = document.child('tileset');
    const { href } = document.file.resolve(reference.text('source'));
    let tileset = tilesets.find(({ source }) => source === href);
    if (!tileset) {
      const last = tilesets.at(-1);
      tileset = await loadTileset(reference, last ? last.firstTile + TILESET_ROOM : 1);
      if (tileset.firstTile > TILE_MASK) reference.fail('is one tileset too many for the map');
      tilesets.push(tileset);
    }
    gid += tileset.firstTile - reference.integer('firstgid', 1, 1);
  }
  return { ...object.raw, gid, class: undefined, type: typeOf(object), properties: propertiesOf(object) };
}
