// Panning and zooming: drag, scroll or pinch.
import type { Bounds } from 'shoal-engine';
import type { App, Point2 } from 'shoal-engine/browser';
import { Extent } from './game.ts';
import { find } from './page.ts';

const MARGIN = 0.96;
const ZOOM_RANGE = { min: 1e-3, max: 40 };
const ZOOM_PER_PIXEL = 0.0015;
const PIXELS_PER_LINE = 32;

const allowed = (zoom: number): number => Math.min(Math.max(zoom, ZOOM_RANGE.min), ZOOM_RANGE.max);

/** The box that an app keeps in view as the stage changes size, until the user pans or zooms. */
const fitted = new WeakMap<App, Bounds>();

/** Fits the box to the stage. By default that is the whole scene. */
export function showAll(app: App, box: Bounds = app.resource(Extent)): void {
  fitted.set(app, box);
  const { minX, minY, maxX, maxY } = box;
  const { clientWidth: width, clientHeight: height } = find('#stage');
  const zoom = MARGIN * Math.min(width / (maxX - minX), height / (maxY - minY));
  app.camera = { x: (minX + maxX) / 2, y: (minY + maxY) / 2, zoom: allowed(zoom) };
}

/** Zooms by `factor`, and puts what was on the screen at `from` at `to`. */
function carry(app: App, from: Point2, to: Point2, factor: number): void {
  fitted.delete(app);
  const held = app.screenToWorld(from.x, from.y);
  const zoom = allowed(app.camera.zoom * factor);
  const { width, height } = app.pixi.screen;
  app.camera = { x: held.x - (to.x - width / 2) / zoom, y: held.y - (to.y - height / 2) / zoom, zoom };
}

/** The middle of the first two pointers, and the distance between them. */
function gripOf(pointers: Map<number, Point2>): Point2 & { span: number } {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

export function addNavigation(stage: HTMLElement, currentApp: () => App | undefined): void {
  const pointers = new Map<number, Point2>();
  const placeOf = ({ clientX, clientY }: MouseEvent): Point2 => {
    const { left, top } = stage.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  // After a flick, Chromium would spend the next tap on stopping an unseen fling.
  stage.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
  stage.onpointerdown = (event) => {
    if (event.button !== 0) return;
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
  };
  stage.onpointerup = stage.onpointercancel = (event) => void pointers.delete(event.pointerId);
  stage.onpointermove = (event) => {
    const app = currentApp();
    if (!app || !pointers.has(event.pointerId)) return;
    const before = gripOf(pointers);
    const after = gripOf(pointers.set(event.pointerId, placeOf(event)));
    carry(app, before, after, after.span / before.span);
  };
  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    const app = currentApp();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    if (app) carry(app, placeOf(event), placeOf(event), Math.exp(-pixels * ZOOM_PER_PIXEL));
  };
  stage.addEventListener('wheel', zoom, { passive: false });
  new ResizeObserver(() => {
    const app = currentApp();
    if (app && fitted.has(app)) showAll(app, fitted.get(app));
  }).observe(stage);
}
