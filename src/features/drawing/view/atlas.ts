// Reads an atlas's JSON as TexturePacker and Aseprite export it. The game's module takes its frames from that, and the
// page its textures, so the two agree on every name and cell.
import { refuse } from '../../../core/checks.ts';
import { describe, ShoalError } from '../../../core/errors.ts';
import type { AtlasFrame } from './frames.ts';

interface Size {
  w: number;
  h: number;
}

interface Point {
  x: number;
  y: number;
}

/** One picture, in the atlas's pixels. */
export interface AtlasCell {
  /** Where it lies, with the size that it has when upright. */
  frame: Point & Size;
  rotated?: boolean;
  /** Where what is left after trimming lay in the original, and the original's size. */
  spriteSourceSize?: Point;
  sourceSize?: Size;
  /** As shares of the original's size. */
  anchor?: Point;
  pivot?: Point;
  /** In milliseconds. */
  duration?: number;
  filename?: string;
}

/** A cell, with the index of its sheet and how many of that sheet's pixels make one of the original art. */
export type SheetCell = AtlasCell & { sheet: number; scale: number };

/** What an atlas has under one name. */
export interface AtlasClip {
  cells: SheetCell[];
  stopAfter?: number;
}

interface Tag {
  name: string;
  from: number;
  to: number;
  direction?: string;
  /** How often it plays. Aseprite writes a string, and leaves it out for a tag that loops. */
  repeat?: string | number;
}

interface Slice {
  keys: { frame: number; bounds: Point; pivot?: Point }[];
}

interface Sheet {
  frames: Record<string, AtlasCell> | AtlasCell[];
  scale?: string | number;
}

interface AtlasFile extends Sheet {
  /** TexturePacker's format for Phaser 3 lists its sheets here. */
  textures?: Sheet[];
  animations?: Record<string, string[]>;
  meta?: { image?: string; scale?: string | number; frameTags?: Tag[]; slices?: Slice[] };
}

const DIRECTIONS = ['forward', 'reverse', 'pingpong', 'pingpong_reverse'];

function invalid(detail: string): never {
  throw new ShoalError('INVALID_ARGUMENT', `the atlas ${detail}`);
}

export const sizeOf = ({ sourceSize, frame }: AtlasCell): Size => sourceSize ?? frame;

function sheetsOf(file: AtlasFile): Sheet[] {
  const sheets = !file.frames && Array.isArray(file.textures) ? file.textures : [file];
  if (sheets.length > 0 && sheets.every((sheet) => typeof sheet?.frames === 'object' && sheet.frames)) return sheets;
  const found = Object.keys(file).slice(0, 5).map(describe).join(', ');
  invalid(`has no "frames", only ${found || 'nothing'}. Export it as JSON (Hash), as JSON (Array) or for Phaser 3.`);
}

/**
 * Aseprite's tags count frames by their order in the file. A tool that sorts an object's keys puts "crab 10" before
 * "crab 2", so names that differ only in their last number are put back in the order of that number.
 */
function entriesOf(frames: Sheet['frames']): [string, AtlasCell][] {
  const entries = Object.entries(frames);
  const lastNumber = /\d+(?=\D*$)/;
  const numberOf = ([name]: [string, AtlasCell]): number => Number(lastNumber.exec(name));
  const stems = new Set(entries.map(([name]) => name.replace(lastNumber, '#')));
  return stems.size === 1 ? entries.sort((a, b) => numberOf(a) - numberOf(b)) : entries;
}

function namedCells(sheets: Sheet[], meta: AtlasFile['meta']): [string, SheetCell][] {
  const named = sheets.flatMap(({ frames, scale = meta?.scale }, sheet) =>
    entriesOf(frames).map(([key, cell]): [string, SheetCell] => [
      Array.isArray(frames) ? String(cell?.filename ?? key) : key,
      { ...cell, sheet, scale: Number(scale) || 1 },
    ]),
  );
  // Aseprite has pivots on slices, where a key holds until the next.
  const keys = meta?.slices?.find((slice) => slice.keys.some(({ pivot }) => pivot))?.keys ?? [];
  return named.map(([name, cell], index) => {
    const { x, y, w, h } = cell.frame ?? {};
    if (![x, y, w, h].every(Number.isFinite)) invalid(`gives "${name}" no "frame" with x, y, w and h.`);
    const { anchor = cell.pivot, sourceSize } = cell;
    if (anchor && ![anchor.x, anchor.y].every(Number.isFinite))
      invalid(`gives "${name}" a pivot that is not two numbers.`);
    if (sourceSize && ![sourceSize.w, sourceSize.h].every(Number.isFinite))
      invalid(`gives "${name}" a "sourceSize" with no w and h.`);
    const key = keys.filter(({ frame }) => frame <= index).at(-1);
    if (!key?.pivot) return [name, cell];
    const size = sizeOf(cell);
    return [
      name,
      { ...cell, anchor: { x: (key.bounds.x + key.pivot.x) / size.w, y: (key.bounds.y + key.pivot.y) / size.h } },
    ];
  });
}

function clipOfTag({ name, from, to, direction = 'forward', repeat = 0 }: Tag, cells: SheetCell[]): AtlasClip {
  if (typeof name !== 'string' || name === '') invalid(`has a tag with no name, from frame ${from} to ${to}.`);
  if (!DIRECTIONS.includes(direction)) {
    invalid(`gives its tag "${name}" the direction ${describe(direction)}, not one of ${DIRECTIONS.join(', ')}.`);
  }
  if (!(from >= 0 && from <= to && to < cells.length)) {
    invalid(
      `has ${cells.length} frames, but its tag "${name}" runs from ${from} to ${to}. Export it with its empty frames.`,
    );
  }
  const passes = Number(repeat);
  if (!Number.isInteger(passes) || passes < 0) invalid(`gives its tag "${name}" the repeat ${describe(repeat)}.`);
  const run = cells.slice(from, to + 1);
  if (direction.endsWith('reverse')) run.reverse();
  if (!direction.startsWith('pingpong')) return { cells: run, stopAfter: passes * run.length };
  // Each way counts as one pass, and a turning cell is shown once.
  const stopAfter = passes > 0 ? passes * (run.length - 1) + 1 : 0;
  return { cells: [...run, ...run.slice(1, -1).reverse()], stopAfter };
}

/** What there is under each name: every picture alone, and then every animation. */
export function readAtlas(json: unknown): { clips: Map<string, AtlasClip>; sheetCount: number } {
  if (typeof json !== 'object' || json === null) refuse('the atlas', 'its parsed JSON', json);
  const file = json as AtlasFile;
  const sheets = sheetsOf(file);
  const named = namedCells(sheets, file.meta);
  const [singles, all] = [new Map(named), named.map(([, cell]) => cell)];
  const clips = new Map<string, AtlasClip>(named.map(([name, cell]) => [name, { cells: [cell] }]));
  for (const [name, members] of Object.entries(file.animations ?? {})) {
    if (!Array.isArray(members) || members.length === 0) invalid(`lists no pictures for its animation "${name}".`);
    const cells = members.map((each) => singles.get(each) ?? invalid(`lacks "${each}", which "${name}" plays.`));
    clips.set(name, { cells });
  }
  const { image, frameTags = [] } = file.meta ?? {};
  const tagged = new Set<string>();
  for (const tag of frameTags) {
    if (tagged.has(tag.name)) invalid(`has two tags named "${tag.name}". Rename one.`);
    tagged.add(tag.name);
    clips.set(tag.name, clipOfTag(tag, all));
  }
  const isOneAnimation = frameTags.length === 0 && all.length > 1 && all[0].duration !== undefined;
  if (isOneAnimation && image) clips.set(image.replace(/^.*[/\\]|\.\w+$/g, ''), { cells: all });
  return { clips, sheetCount: sheets.length };
}

function frameOf({ cells, stopAfter }: AtlasClip): AtlasFrame {
  const sizes = cells.map((cell) => [sizeOf(cell).w / cell.scale, sizeOf(cell).h / cell.scale] as const);
  const [[width, height]] = sizes;
  const frame: AtlasFrame = { width, height, count: cells.length };
  if (sizes.some(([w, h]) => w !== width || h !== height)) frame.sizes = sizes;
  const anchors = cells.map((cell) => cell.anchor ?? cell.pivot ?? { x: 0.5, y: 0.5 });
  if (anchors.some(({ x, y }) => x !== 0.5 || y !== 0.5)) frame.anchors = anchors.map(({ x, y }) => [x, y]);
  if (cells.length > 1 && cells.every(({ duration }) => duration)) {
    frame.durations = cells.map(({ duration }) => duration! / 1000);
  }
  if (stopAfter) frame.stopAfter = stopAfter;
  return frame;
}

/**
 * A game's `frames`, from the parsed JSON of a TexturePacker or Aseprite atlas: one for each picture, and one for each
 * animation or tag. A pixel of the original art is a world unit. `texturesOf` gives `play` the matching textures.
 */
export function framesOf(atlas: unknown): Record<string, AtlasFrame> {
  return Object.fromEntries(Array.from(readAtlas(atlas).clips, ([name, clip]) => [name, frameOf(clip)]));
}
