// Checks of what a page passes to `play` and to an app.
import { checkFinite, refuse } from '../core/checks.ts';
import { wrapError } from '../core/errors.ts';
import type { Point2 } from '../features/drawing/view/projection.ts';

export function checkPoint(x: number, y: number): Point2 {
  return { x: checkFinite('x', x), y: checkFinite('y', y) };
}

export function checkFlag(name: string, value: boolean): boolean {
  return typeof value === 'boolean' ? value : refuse(name, 'true or false', value);
}

/** A copy, so that a game gets the same whether its lead is a worker or not. */
export function copyParams<P>(params: P): P {
  try {
    return structuredClone(params);
  } catch (thrown) {
    throw wrapError('INVALID_ARGUMENT', '"params" must be plain data, to cross to a worker', thrown);
  }
}
