// What the mouse and fingers do on the field and on the minimap.
import type { App, Point2 } from 'shoal-engine/browser';
import type { Camera } from './camera.ts';
import type { Commander } from './commander.ts';
import { byId } from './dom.ts';

type Gesture = 'box' | 'line' | 'pan' | 'look';

/** By mouse button. */
const GESTURES: Gesture[] = ['box', 'pan', 'line'];
/** A pointer that moves fewer CSS pixels than this has clicked. */
const SLOP = 10;

const gap = (a: Point2, b: Point2): number => Math.hypot(a.x - b.x, a.y - b.y);
const between = (a: Point2, b: Point2): Point2 => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
/** The canvas fills the window. */
const pointOf = ({ clientX, clientY }: MouseEvent): Point2 => ({ x: clientX, y: clientY });

function sketch(gesture: Gesture | undefined, from: Point2, to: Point2): void {
  const box = `M${from.x} ${from.y}H${to.x}V${to.y}H${from.x}Z`;
  byId('box').setAttribute('d', gesture === 'box' ? box : '');
  byId('line').setAttribute('d', gesture === 'line' ? `M${from.x} ${from.y}L${to.x} ${to.y}` : '');
}

/** Shows that an order was given. */
function ping(from: Point2, to: Point2): void {
  byId('ping').setAttribute('d', `M${from.x} ${from.y}L${to.x} ${to.y}h0.1`);
  byId('ping').animate({ opacity: [0.9, 0], strokeWidth: ['8px', '44px'] }, 450);
}

export function listenToField(app: App, camera: Camera, commander: Commander): void {
  const { canvas } = app.pixi;
  const pointers = new Map<number, Point2>();
  let [gesture, start]: [Gesture | undefined, Point2] = [undefined, { x: 0, y: 0 }];

  const order = (from: Point2, to: Point2): void => {
    commander.order(app.screenToWorld(from.x, from.y), app.screenToWorld(to.x, to.y));
    if (commander.selected.length > 0) ping(from, to);
  };

  function finish(event: PointerEvent): void {
    const [end, isTouch] = [pointOf(event), event.pointerType !== 'mouse'];
    if (gap(start, end) >= SLOP) {
      if (gesture === 'box') commander.selectBox(start, end, event.shiftKey);
      else if (gesture === 'line') order(start, end);
    } else if (gesture === 'line' && !isTouch) order(end, end);
    else if (gesture !== 'pan' && gesture !== 'look') {
      commander.selectRegiment(end, event.shiftKey, () =>
        isTouch ? order(end, end) : event.shiftKey || commander.deselect(),
      );
    }
  }

  canvas.addEventListener('pointerdown', (event) => {
    // On the minimap, the right button gives an order there, and any other looks there.
    const place = app.minimapToWorld(event.clientX, event.clientY);
    if (place && GESTURES[event.button] === 'line') return commander.order(place, place);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, (start = pointOf(event)));
    // A finger has no buttons: it draws a box until there is a selection, and then a line.
    if (place && pointers.size === 1) {
      gesture = 'look';
      camera.look(place.x, place.y);
    } else if (event.pointerType === 'mouse') gesture = GESTURES[event.button];
    else gesture = pointers.size > 1 ? 'pan' : commander.selected.length > 0 ? 'line' : 'box';
    sketch(gesture, start, start);
  });
  canvas.addEventListener('pointermove', (event) => {
    const [before, now] = [pointers.get(event.pointerId), pointOf(event)];
    const place = app.minimapToWorld(now.x, now.y);
    canvas.style.cursor = place ? 'crosshair' : '';
    if (!before) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other)
      camera.drag(between(before, other), between(now, other), (gap(now, other) + 1) / (gap(before, other) + 1));
    else if (gesture === 'pan') camera.drag(before, now);
    else if (gesture === 'look' && place) camera.look(place.x, place.y);
    else sketch(gesture, start, now);
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(type, (event) => {
      if (pointers.delete(event.pointerId) && gesture && type === 'pointerup') finish(event);
      sketch(undefined, start, start);
    });
  }
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.drag(pointOf(event), pointOf(event), Math.exp(-pixels / 600));
    },
    { passive: false },
  );
  // After a flick, Chromium would spend the next tap on stopping an unseen fling.
  canvas.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
  document.addEventListener('contextmenu', (event) => event.preventDefault());
}
