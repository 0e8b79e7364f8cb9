// A band is a range of `zIndex` as a pixi container of its own.
import { Container, type Rectangle } from 'pixi.js';
import { checkKeys, refuse } from '../core/checks.ts';
import { ShoalError } from '../core/errors.ts';
import type { Placed } from '../features/drawing/view/drawer.ts';
import { ScreenContainer } from './screen-container.ts';

/** Each of a band's two ends may cost a draw call. */
const MAX_BANDS = 64;
const LAYER_NAMES = ['back', 'world', 'front'];

/** What `addBand` takes. */
export interface BandOptions {
  /** The lowest `zIndex` that it holds. By default there is no lowest. */
  from?: number;
  /** The lowest `zIndex` that lies in front of it. By default there is none. If this equals `from`, it holds no sprite. */
  to?: number;
  /** The default is `'world'`. */
  layer?: 'back' | 'world' | 'front';
}

/** Its `zIndex` is where it starts. */
export interface Band extends Required<Placed> {
  to: number;
  /** The first child of `container`, which has all that Shoal draws in the band. */
  contents: Container;
}

export const holds = ({ zIndex: from, to }: Band, zIndex: number): boolean =>
  from <= zIndex && (zIndex < to || (to === Infinity && from < to));

export function createBand(options: BandOptions, others: readonly Band[], screen: Rectangle): Band {
  const {
    from = -Infinity,
    to = Infinity,
    layer: name = 'world',
  } = checkKeys('a band', options, ['from', 'to', 'layer']);
  if (typeof from !== 'number' || Number.isNaN(from)) refuse('"from"', 'a number', from);
  if (typeof to !== 'number' || !(to >= from)) refuse('"to"', `${from} or more`, to);
  const layer = LAYER_NAMES.indexOf(name);
  if (layer < 0) refuse('"layer"', '"back", "world" or "front"', name);
  if (others.length === MAX_BANDS) refuse('the number of bands', `at most ${MAX_BANDS}`, MAX_BANDS + 1);
  // Sprites' values are float32.
  const [start, end] = [Math.fround(from), Math.fround(to)];
  const other = others.find((each) => each.layer === layer && each.zIndex < end && start < each.to);
  if (other) {
    const detail = `the band from ${from} to ${to} overlaps the one from ${other.zIndex} to ${other.to}.`;
    throw new ShoalError('INVALID_ARGUMENT', `${detail} Destroy that one first, or choose another range.`);
  }
  const [container, contents] = [new ScreenContainer(screen, { label: 'band' }), new Container({ label: 'sprites' })];
  container.addChild(contents);
  return { container, contents, layer, zIndex: start, to: end };
}
