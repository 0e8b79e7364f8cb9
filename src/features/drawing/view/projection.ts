// From the world to the canvas, in two steps. A shot puts world units into view units, which count from the view's top
// left corner. A viewport puts view units into the canvas's CSS pixels. Only this file knows which way y points.
import { checkFinite, checkKeys, checkPositive, refuse } from '../../../core/checks.ts';
import type { Bounds } from '../../physics/movement/bounds.ts';

/** How the picture fills the canvas. */
export interface ViewOptions {
  /** The view's size in view units. With one, the other follows the canvas; with neither, a unit is a CSS pixel. */
  width?: number;
  height?: number;
  /**
   * For a canvas of another shape: `'contain'`, the default, leaves bars; `'cover'` crops the view; `'extend'` shows
   * more than it.
   */
  fit?: 'contain' | 'cover' | 'extend';
  /** Which way the world's y points on the screen. The default is `'down'`. */
  yAxis?: 'down' | 'up';
}

/** What is looked at: the world point in the middle of the view, and the view units to a world unit. */
export interface Shot {
  x: number;
  y: number;
  zoom: number;
}

export interface Viewport {
  /** What can be seen, in view units. */
  width: number;
  height: number;
  /** The size that the game asked for, before `fit` cropped or extended it. */
  askedWidth: number;
  askedHeight: number;
  /** CSS pixels to a view unit, and where the view starts on the canvas. */
  scale: number;
  left: number;
  top: number;
  /** Which way along the world's y is down. */
  down: 1 | -1;
}

/** A point, in the units that its source names. */
export interface Point2 {
  x: number;
  y: number;
}

/** Takes a world point to `x + scaleX × its x`, and likewise for y, in view units. */
export interface Projection extends Point2 {
  scaleX: number;
  scaleY: number;
}

export function checkView(view: ViewOptions): ViewOptions {
  const { fit = 'contain', yAxis = 'down' } = checkKeys('"view"', view, ['width', 'height', 'fit', 'yAxis']);
  for (const side of ['width', 'height'] as const) checkPositive(`view.${side}`, view[side] ?? 1);
  if (!['contain', 'cover', 'extend'].includes(fit)) refuse('view.fit', '"contain", "cover" or "extend"', fit);
  if (yAxis !== 'down' && yAxis !== 'up') refuse('view.yAxis', '"down" or "up"', yAxis);
  return { ...view };
}

export function checkShot(shot: Shot): Shot {
  checkKeys('the camera', shot, ['x', 'y', 'zoom']);
  return {
    x: checkFinite('camera.x', shot.x),
    y: checkFinite('camera.y', shot.y),
    zoom: checkPositive('camera.zoom', shot.zoom),
  };
}

export function viewportOf(view: ViewOptions, canvasWidth: number, canvasHeight: number): Viewport {
  const [across, high] = [Math.max(canvasWidth, 1), Math.max(canvasHeight, 1)];
  const { fit = 'contain' } = view;
  const scales = [view.width && across / view.width, view.height && high / view.height].filter(Boolean) as number[];
  const scale = scales.length === 0 ? 1 : fit === 'cover' ? Math.max(...scales) : Math.min(...scales);
  const askedWidth = view.width ?? across / scale;
  const askedHeight = view.height ?? high / scale;
  const width = fit === 'contain' ? askedWidth : across / scale;
  const height = fit === 'contain' ? askedHeight : high / scale;
  const [left, top] = [(across - width * scale) / 2, (high - height * scale) / 2];
  return { width, height, askedWidth, askedHeight, scale, left, top, down: view.yAxis === 'up' ? -1 : 1 };
}

/** What is shown when there is no camera: all of the bounds, or else the origin. */
export function homeShot(viewport: Viewport, bounds: Bounds | undefined): Shot {
  if (!bounds) return { x: 0, y: 0, zoom: 1 };
  const { minX, minY, maxX, maxY } = bounds;
  const zoom = Math.min(viewport.askedWidth / (maxX - minX), viewport.askedHeight / (maxY - minY));
  return { x: (minX + maxX) / 2, y: (minY + maxY) / 2, zoom };
}

export function projectionOf({ width, height, down }: Viewport, { x, y, zoom }: Shot): Projection {
  return { x: width / 2 - x * zoom, y: height / 2 - y * zoom * down, scaleX: zoom, scaleY: zoom * down };
}
