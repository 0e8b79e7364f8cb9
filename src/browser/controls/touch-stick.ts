// A stick on the screen. It is centred wherever its finger lands, and follows that finger once it leaves the rim.
import type { Stick } from './gamepad.ts';

/** In CSS pixels. */
const STICK_RADIUS = 48;
const KNOB_RADIUS = 22;

interface Point {
  x: number;
  y: number;
}

export function disc(className: string, radius: number): HTMLElement {
  const element = document.createElement('div');
  element.className = className;
  element.style.cssText =
    `width:${2 * radius}px;height:${2 * radius}px;border-radius:50%;box-sizing:border-box;display:grid;` +
    'place-items:center;background:#10141c66;border:2px solid #ffffff80;color:#fff;font:600 13px system-ui,sans-serif';
  return element;
}

export class TouchStick implements Stick {
  x = 0;
  y = 0;
  /** The id of the pointer that holds it. */
  finger: number | undefined;
  readonly base = disc('shoal-touch-stick', STICK_RADIUS);
  private readonly knob = disc('shoal-touch-knob', KNOB_RADIUS);
  private centre: Point = { x: 0, y: 0 };

  constructor(private readonly onMove: (stick: Stick) => void) {
    Object.assign(this.base.style, { position: 'absolute', visibility: 'hidden' });
    this.knob.style.background = '#ffffff99';
    this.base.append(this.knob);
  }

  grab({ pointerId, clientX, clientY }: PointerEvent): void {
    this.finger = pointerId;
    this.centre = { x: clientX, y: clientY };
    this.base.style.visibility = 'visible';
  }

  /** `corner` is where the stick's parent element lies in the window. */
  follow({ clientX, clientY }: PointerEvent, corner: Point): void {
    const { centre } = this;
    const reach = Math.max(Math.hypot(clientX - centre.x, clientY - centre.y), STICK_RADIUS);
    this.x = (clientX - centre.x) / reach;
    this.y = (clientY - centre.y) / reach;
    centre.x = clientX - this.x * STICK_RADIUS;
    centre.y = clientY - this.y * STICK_RADIUS;
    this.base.style.left = `${centre.x - corner.x - STICK_RADIUS}px`;
    this.base.style.top = `${centre.y - corner.y - STICK_RADIUS}px`;
    this.knob.style.translate = `${this.x * STICK_RADIUS}px ${this.y * STICK_RADIUS}px`;
    this.onMove(this);
  }

  release(): void {
    if (this.finger === undefined) return;
    this.finger = undefined;
    this.x = this.y = 0;
    this.base.style.visibility = 'hidden';
    this.onMove(this);
  }
}
