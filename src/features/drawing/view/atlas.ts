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

interface Tag {
  name: string;
  from: number;
  to: number;
  direction?: string;
}

interface Slice {
  keys: { frame: number; bounds: Point; pivot?: Point }[];
}

interface AtlasFile {
  frames: Record<string, AtlasCell> | AtlasCell[];
  animations?: Record<string, string[]>;
  meta?: { image?: string; scale?: string | number; frameTags?: Tag[]; slices?: Slice[] };
}

const DIRECTIONS = ['forward', 'reverse', 'pingpong', 'pingpong_reverse'];

function invalid(detail: string): never {
  throw new ShoalError('INVALID_ARGUMENT', `the atlas ${detail}`);
}

export const sizeOf = ({ sourceSize, frame }: AtlasCell): Size => sourceSize ?? frame;

function namedCells({ frames, meta }: AtlasFile): [string, AtlasCell][] {
  const named = Object.entries(frames).map(([key, cell]): [string, AtlasCell] => [
    Array.isArray(frames) ? String(cell?.filename ?? key) : key,
    cell,
  ]);
  // Aseprite has pivots on slices, where a key holds until the next.
  const keys = meta?.slices?.find((slice) => slice.keys.some(({ pivot }) => pivot))?.keys ?? [];
  return named.map(([name, cell], index) => {
    const { x, y, w, h } = cell?.frame ?? {};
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

function cellsOfTag({ name, from, to, direction = 'forward' }: Tag, cells: AtlasCell[]): AtlasCell[] {
  if (typeof name !== 'string') invalid(`has a tag with no name, from frame ${from} to ${to}.`);
  if (!DIRECTIONS.includes(direction)) {
    invalid(`gives its tag "${name}" the direction ${describe(direction)}, not one of ${DIRECTIONS.join(', ')}.`);
  }
  if (!(from >= 0 && from <= to && to < cells.length)) {
    invalid(
      `has ${cells.length} frames, but its tag "${name}" runs from ${from} to ${to}. Export it with its empty frames.`,
    );
  }
  const run = cells.slice(from, to + 1);
  if (direction.endsWith('reverse')) run.reverse();
  return direction.startsWith('pingpong') ? [...run, ...run.slice(1, -1).reverse()] : run;
}

/** The cells under each name: every picture alone, and then every animation. */
export function readAtlas(json: unknown): { cells: Map<string, AtlasCell[]>; scale: number } {
  if (typeof json !== 'object' || json === null) refuse('the atlas', 'its parsed JSON', json);
  const file = json as AtlasFile;
  if (typeof file.frames !== 'object' || file.frames === null) {
    const found = Object.keys(file).slice(0, 5).map(describe).join(', ');
    invalid(
      `has no "frames", only ${found || 'nothing'}. Export it as JSON (Hash) or JSON (Array), one sheet to a file.`,
    );
  }
  const named = namedCells(file);
  const [singles, all] = [new Map(named), named.map(([, cell]) => cell)];
  const cells = new Map(named.map(([name, cell]) => [name, [cell]]));
  for (const [name, members] of Object.entries(file.animations ?? {})) {
    cells.set(
      name,
      members.map((each) => singles.get(each) ?? invalid(`lacks "${each}", which "${name}" plays.`)),
    );
  }
  const { image, frameTags = [], scale = 1 } = file.meta ?? {};
  const tagged = new Set<string>();
  for (const tag of frameTags) {
    if (tagged.has(tag.name)) invalid(`has two tags named "${tag.name}". Rename one.`);
    tagged.add(tag.name);
    cells.set(tag.name, cellsOfTag(tag, all));
  }
  const isOneAnimation = frameTags.length === 0 && all.length > 1 && all[0].duration !== undefined;
  if (isOneAnimation && image) cells.set(image.replace(/^.*[/\\]|\.\w+$/g, ''), all);
  return { cells, scale: Number(scale) || 1 };
}

/**
 * A game's `frames`, from the parsed JSON of a TexturePacker or Aseprite atlas: one for each picture, and one for each
 * animation or tag. A pixel of the original art is a world unit. `texturesOf` gives `play` the matching textures.
 */
export function framesOf(atlas: unknown): Record<string, AtlasFrame> {
  const { cells, scale } = readAtlas(atlas);
  const frameOf = (run: AtlasCell[]): AtlasFrame => {
    const { w, h } = sizeOf(run[0]);
    const frame: AtlasFrame = { width: w / scale, height: h / scale, count: run.length };
    const anchors = run.map((cell) => cell.anchor ?? cell.pivot ?? { x: 0.5, y: 0.5 });
    if (anchors.some(({ x, y }) => x !== 0.5 || y !== 0.5)) frame.anchors = anchors.map(({ x, y }) => [x, y]);
    if (run.length > 1 && run.every(({ duration }) => duration))
      frame.durations = run.map(({ duration }) => duration! / 1000);
    return frame;
  };
  return Object.fromEntries(Array.from(cells, ([name, run]) => [name, frameOf(run)]));
}
