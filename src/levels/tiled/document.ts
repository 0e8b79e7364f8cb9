// Reads any of Tiled's files. XML is rearranged into the shape of Tiled's JSON, so that one reader serves both.
import { parseXml, XmlElement, type XmlError } from '@rgrove/parse-xml';
import { Fields, MAX_DEPTH } from '../fields.ts';
import type { LevelFile } from '../files.ts';

type Json = Record<string, unknown>;

const LAYER_TYPES: Json = { layer: 'tilelayer', objectgroup: 'objectgroup', imagelayer: 'imagelayer', group: 'group' };

/** Estimates, in bytes, of what the parser and `convert` build for a tag and for an attribute. */
const XML_COSTS = { '<': 300, '=': 40 };
const POINT_BYTES_PER_CHARACTER = 16;
const TOO_DEEP = `it is nested more than ${MAX_DEPTH} deep`;
const KINDS = ['map', 'tileset', 'template', 'world'] as const;

/** A level can name any file, so no message quotes a file before it is known to come from Tiled. */
export async function readDocument(file: LevelFile, ...kinds: (typeof KINDS)[number][]): Promise<Fields> {
  const text = (await file.text()).trimStart();
  const document = text.startsWith('<') ? new Fields(parse(text, file), file) : Fields.ofJson(text, file);
  if (document.has('jsonVersion') || document.has('layerInstances')) document.fail('is from LDtk. Use loadLdtk');
  // Early JSON has no `type`, and a world that was written by hand may lack it too.
  const type = (document.raw.type ??= document.has('maps') || document.has('patterns') ? 'world' : kinds[0]);
  if (kinds.some((kind) => kind === type)) return document;
  const found = KINDS.find((kind) => kind === type);
  return document.fail(`${found ? `holds a "${found}",` : 'is'} not a Tiled ${kinds[0]}`);
}

function parse(text: string, file: LevelFile): Json {
  const advice = /<data>\s*<(tile|chunk)/.test(text) ? ' In CSV or Base64, its tile layers would take far less.' : '';
  file.spendOnParsing(text, XML_COSTS, advice);
  let root: XmlElement;
  try {
    root = parseXml(text).root!;
  } catch (thrown) {
    const { line, column } = thrown as XmlError;
    file.damaged(line ? `its XML is damaged or cut short at line ${line}, column ${column}` : TOO_DEEP);
  }
  return { ...convert(root, file, 0), type: root.name };
}

function elementsOf({ children }: XmlElement, name?: string): XmlElement[] {
  return children.filter(
    (child): child is XmlElement => child instanceof XmlElement && child.name === (name ?? child.name),
  );
}

function convert(element: XmlElement, file: LevelFile, depth: number): Json {
  if (depth > MAX_DEPTH) file.damaged(TOO_DEEP);
  const json: Json = { ...element.attributes };
  const inner = (child: XmlElement): Json => convert(child, file, depth + 1);
  const append = (key: string, item: Json): void => {
    if (Array.isArray(json[key])) json[key].push(item);
    else json[key] = [item];
  };
  for (const child of elementsOf(element)) {
    const { name, attributes } = child;
    if (name === 'objectgroup' && element.name === 'tile') json.objectgroup = inner(child);
    else if (Object.hasOwn(LAYER_TYPES, name)) append('layers', { ...inner(child), type: LAYER_TYPES[name] });
    else if (element.name === 'template' || name === 'tileoffset') json[name] = inner(child);
    else if (name === 'tileset' || name === 'tile' || name === 'object') append(`${name}s`, inner(child));
    else if (name === 'properties' || name === 'animation') json[name] = elementsOf(child).map(inner);
    else if (name === 'item') append('items', inner(child));
    else if (name === 'ellipse' || name === 'point' || name === 'capsule') json[name] = true;
    else if (name === 'polygon' || name === 'polyline') json[name] = pointsOf(attributes.points ?? '', file);
    else if (name === 'text') json.text = { text: child.text };
    else if (name === 'image') Object.assign(json, imageOf(child));
    else if (name === 'data') Object.assign(json, attributes, dataOf(child));
  }
  // Text of several lines is the element's content.
  if (/^(property|item)$/.test(element.name) && elementsOf(element).length === 0) json.value ??= element.text;
  return json;
}

function pointsOf(points: string, file: LevelFile): Json[] {
  file.spendOnRecords(points.length * POINT_BYTES_PER_CHARACTER);
  return (points.match(/\S+/g) ?? []).map((point) => point.split(',')).map(([x, y]) => ({ x, y }));
}

function imageOf(element: XmlElement): Json {
  const { source, format = 'png', width, height, trans } = element.attributes;
  const embedded = element.text.replace(/\s/g, '');
  const image = source || (embedded && `data:image/${format};base64,${embedded}`);
  return { image, imagewidth: width, imageheight: height, transparentcolor: trans };
}

function dataOf(element: XmlElement): Json {
  const cellsOf = (holder: XmlElement): unknown =>
    element.attributes.encoding ? holder.text : elementsOf(holder, 'tile').map(({ attributes }) => attributes.gid ?? 0);
  const chunks = elementsOf(element, 'chunk').map((chunk) => ({ ...chunk.attributes, data: cellsOf(chunk) }));
  return chunks.length > 0 ? { chunks } : { data: cellsOf(element) };
}
