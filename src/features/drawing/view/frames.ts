// A game names its pictures and gives their sizes, so that a world knows how large a sprite is without any texture.
// A column holds a hash of the name, which means the same in every world, snapshot and version of a game.
import {
  checkFinite,
  checkInteger,
  checkKeys,
  checkNotNegative,
  checkPositive,
  checkRecord,
  refuse,
} from '../../../core/checks.ts';
import type { NamedField } from '../../../core/definitions/fields.ts';
import { ShoalError } from '../../../core/errors.ts';
import { CELL_MASK, FIRST_PICTURE_CELL } from './kernels/format.ts';
import { hashText } from '../../../core/math/random.ts';

/** A picture's size in world units, whatever the size of its texture. */
export interface Frame {
  width: number;
  height: number;
  /** How many cells it has for `Animation` to play. The default is 1. */
  count?: number;
}

/** A frame with what an atlas can say of its cells. */
export interface AtlasFrame extends Frame {
  /** How many seconds each cell lasts at `Animation`'s default `fps`. Twice that `fps` plays them twice as fast. */
  durations?: readonly number[];
  /** For each cell, the point that lies on the entity, as `Sprite`'s anchor has it. That anchor then moves it on. */
  anchors?: readonly (readonly [x: number, y: number])[];
  /** Each cell's size, where they differ. A `Sprite`'s own size scales them all alike. */
  sizes?: readonly (readonly [width: number, height: number])[];
  /** It ends after showing this many cells, going round if they are more than `count`, whatever `Animation.loop` says. */
  stopAfter?: number;
  /**
   * Other frames that it stands for, clockwise from the top of the screen: 4, 8 or 16, or the 3, 5 or 9 of the right
   * half, which are mirrored for the left. A sprite with this frame stays upright, and its rotation chooses among them.
   */
  directions?: readonly string[];
}

/** A game's pictures by name. `play` is given a texture for each. */
export type Frames = Readonly<Record<string, AtlasFrame>>;

declare module '../../../core/settings.ts' {
  interface GameConfig {
    readonly frames?: Frames;
  }
}

/** What a sprite's record has room for. */
const MAX_CELLS = CELL_MASK + 1 - FIRST_PICTURE_CELL;
const MIN_DURATION = 0.001;
const FRAME_KEYS = ['width', 'height', 'count', 'durations', 'anchors', 'sizes', 'stopAfter', 'directions'];
export const DIRECTION_COUNTS = [3, 4, 5, 8, 9, 16];

const idsByName = new Map<string, number>([['', 0]]);

/** What `Sprite.frame` holds for this name, to write into its column or to compare with. No frame, `''`, is 0. */
export function frameId(name: string): number {
  let id = idsByName.get(name);
  if (id === undefined) {
    if (typeof name !== 'string') refuse("a frame's name", 'a string', name);
    idsByName.set(name, (id = hashText(name) | 0 || 1));
  }
  return id;
}

/** A field that is given a name, and holds its `frameId`. */
export const NAME_FIELD: NamedField<string> = { kind: 'int', initial: 0, numberOf: frameId };

/** The name behind an id, if this thread has met it. */
export function frameName(id: number): string | undefined {
  for (const [name, known] of idsByName) if (known === id) return name;
  return undefined;
}

/** For a message. */
export function describeId(id: number): string {
  return frameName(id) === undefined ? `with the id ${id}` : `"${frameName(id)}"`;
}

/** Where a frame's cells are among all of the game's. */
export interface CellRange {
  first: number;
  count: number;
}

/** Cells are numbered in the order in which the game lists its frames. A frame with directions has none of its own. */
export function cellRanges(frames: Frames = {}): Map<string, CellRange> {
  const ranges = new Map<string, CellRange>();
  let first = FIRST_PICTURE_CELL;
  for (const [name, { count = 1, directions }] of Object.entries(frames)) {
    if (directions) continue;
    ranges.set(name, { first, count });
    first += count;
  }
  return ranges;
}

/** One more than the number of the frames' last cell. */
export function cellsEnd(frames: Frames | undefined): number {
  return [...cellRanges(frames).values()].reduce((end, { count }) => end + count, FIRST_PICTURE_CELL);
}

export function unknownFrame(entity: number, id: number): ShoalError {
  return new ShoalError(
    'MISSING_TEXTURE',
    `entity ${entity} shows the frame ${describeId(id)}, ` +
      'which the game does not have. List it under "frames" in defineGame, and give play a texture for it.',
  );
}

function checkCells(name: string, { count = 1, durations, anchors, sizes, stopAfter }: AtlasFrame): void {
  for (const [key, list] of Object.entries({ durations, anchors, sizes })) {
    if (list !== undefined && list?.length !== count)
      refuse(`${name}.${key}`, `a list of ${count}, one for each cell`, list);
  }
  for (const seconds of durations ?? []) {
    if (checkFinite(`${name}.durations`, seconds) < MIN_DURATION)
      refuse(`${name}.durations`, `${MIN_DURATION} or more`, seconds);
  }
  for (const anchor of anchors ?? []) for (const axis of [0, 1]) checkFinite(`${name}.anchors`, anchor?.[axis]);
  for (const size of sizes ?? []) for (const axis of [0, 1]) checkNotNegative(`${name}.sizes`, size?.[axis]);
  if (stopAfter !== undefined) checkInteger(`${name}.stopAfter`, stopAfter, 1, 1e6);
}

function checkDirections(name: string, { count = 1, directions }: AtlasFrame, frames: Frames): void {
  if (directions === undefined) return;
  if (!Array.isArray(directions) || !DIRECTION_COUNTS.includes(directions.length)) {
    refuse(`${name}.directions`, 'a list of 4, 8 or 16 frames, or of 3, 5 or 9 to be mirrored', directions);
  }
  for (const each of directions as string[]) {
    const frame = Object.hasOwn(frames, each) ? frames[each] : undefined;
    if (!frame || frame.directions || (frame.count ?? 1) !== count) {
      refuse(`each of ${name}.directions`, `the name of a frame with a "count" of ${count} and no directions`, each);
    }
  }
}

export function checkFrames(frames: Frames): void {
  checkRecord('"frames"', frames, 'an object such as { ship: { width: 64, height: 32 } }');
  const names = new Map([[0, '']]);
  for (const [name, frame] of Object.entries(frames)) {
    checkKeys(`frames.${name}`, frame, FRAME_KEYS);
    for (const side of ['width', 'height'] as const) checkPositive(`frames.${name}.${side}`, frame[side]);
    checkInteger(`frames.${name}.count`, frame.count ?? 1, 1, MAX_CELLS);
    checkCells(`frames.${name}`, frame);
    checkDirections(`frames.${name}`, frame, frames);
    const twin = names.get(frameId(name));
    if (twin !== undefined) {
      throw new ShoalError('DUPLICATE_NAME', `the frames "${twin}" and "${name}" have the same id. Rename one.`);
    }
    names.set(frameId(name), name);
  }
  checkInteger('the number of cells in "frames"', cellsEnd(frames) - FIRST_PICTURE_CELL, 0, MAX_CELLS);
}
