// Checks of what a page passes to `play` and to an app.
import { checkFinite } from '../core/checks.ts';
import { wrapError } from '../core/errors.ts';
import type { Point2 } from '../features/drawing/view/projection.ts';

export function checkPoint(x: number, y: number): Point2 {
  return { x: checkFinite('x', x), y: checkFinite('y', y) };
}

/** A copy, so that a game gets the same whether its lead is a worker or not. */
export function copyParams<P>(params: P): P {
  try {
    return structuredClone(params);
  } catch (thrown) {
    throw wrapError('INVALID_ARGUMENT', '"params" must be plain data, to cross to a worker', thrown);
  }
}
