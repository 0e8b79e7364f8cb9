// A stick and buttons over the canvas. The stick is centred wherever a finger lands on the left half, and follows that
// finger once it leaves the rim.
import { holdWhilePressed } from './elements.ts';
import type { Stick } from './gamepad.ts';

/** In CSS pixels. */
const STICK_RADIUS = 48;
const KNOB_RADIUS = 22;
const BUTTON_RADIUS = 34;
const MARGIN = 24;

export interface TouchTarget {
  setButton(name: string, down: boolean): void;
  stickMoved(): void;
}

function disc(className: string, radius: number): HTMLElement {
  const element = document.createElement('div');
  element.className = className;
  element.style.cssText =
    `width:${2 * radius}px;height:${2 * radius}px;border-radius:50%;box-sizing:border-box;display:grid;` +
    'place-items:center;background:#10141c66;border:2px solid #ffffff80;color:#fff;font:600 13px system-ui,sans-serif';
  return element;
}

const clearOfNotch = (side: string): string => `calc(${MARGIN}px + env(safe-area-inset-${side}))`;

export class TouchControls {
  readonly stick: Stick = { x: 0, y: 0 };
  /** A transformed ancestor moves and scales even a fixed element. This one shows by how much, for `show` to undo. */
  private readonly anchor = document.createElement('div');
  /** Covers the right half of the canvas. */
  private readonly overlay = document.createElement('div');
  private readonly base = disc('shoal-touch-stick', STICK_RADIUS);
  private readonly knob = disc('shoal-touch-knob', KNOB_RADIUS);
  private readonly buttons = new Map<Element | null, (down: boolean) => void>();
  private finger: number | undefined;
  private centre = { x: 0, y: 0 };
  /** The overlay's top left corner, in the window. */
  private corner = { x: 0, y: 0 };

  constructor(
    private readonly canvas: HTMLElement,
    buttons: readonly string[],
    private readonly target: TouchTarget,
  ) {
    const { anchor, overlay, base, knob } = this;
    anchor.style.cssText = 'position:fixed;left:0;top:0;width:1px;height:1px;pointer-events:none';
    overlay.className = 'shoal-touch';
    overlay.style.cssText =
      'position:absolute;transform-origin:0 0;user-select:none;-webkit-user-select:none;box-sizing:border-box;' +
      `padding:${MARGIN}px ${clearOfNotch('right')} ${clearOfNotch('bottom')} 0;` +
      'display:flex;flex-flow:row-reverse wrap-reverse;align-content:flex-start;gap:14px';
    base.style.position = 'absolute';
    knob.style.background = '#ffffff99';
    base.append(knob);
    overlay.append(base, ...buttons.map((name) => this.button(name)));
    anchor.append(overlay);
    this.releaseStick();
  }

  /** Whether a touch that began on this element is the game's. */
  owns(element: EventTarget): boolean {
    return element === this.canvas || this.buttons.has(element as Element);
  }

  /** For a touch on the canvas. Returns whether the stick or a button took it. */
  press(event: PointerEvent): boolean {
    this.show();
    // The touch that brings the buttons up may have landed where one now is.
    const under = document.elementFromPoint(event.clientX, event.clientY);
    if (this.buttons.has(under)) {
      under!.setPointerCapture(event.pointerId);
      this.buttons.get(under)!(true);
      return true;
    }
    if (this.finger !== undefined || event.clientX > this.corner.x) return false;
    this.finger = event.pointerId;
    this.centre = { x: event.clientX, y: event.clientY };
    this.base.style.visibility = 'visible';
    return this.move(event);
  }

  /** Returns whether this is the stick's finger. */
  move({ pointerId, clientX, clientY }: PointerEvent): boolean {
    if (pointerId !== this.finger) return false;
    const { centre, corner, stick } = this;
    const reach = Math.max(Math.hypot(clientX - centre.x, clientY - centre.y), STICK_RADIUS);
    stick.x = (clientX - centre.x) / reach;
    stick.y = (clientY - centre.y) / reach;
    centre.x = clientX - stick.x * STICK_RADIUS;
    centre.y = clientY - stick.y * STICK_RADIUS;
    this.base.style.left = `${centre.x - corner.x - STICK_RADIUS}px`;
    this.base.style.top = `${centre.y - corner.y - STICK_RADIUS}px`;
    this.knob.style.translate = `${stick.x * STICK_RADIUS}px ${stick.y * STICK_RADIUS}px`;
    this.target.stickMoved();
    return true;
  }

  /** Returns whether this was the stick's finger. */
  lift({ pointerId }: PointerEvent): boolean {
    if (pointerId !== this.finger) return false;
    this.releaseStick();
    this.target.stickMoved();
    return true;
  }

  releaseAll(): void {
    this.releaseStick();
    for (const set of this.buttons.values()) set(false);
  }

  /** Call it in every frame, to keep the buttons over a canvas that moves or changes size. */
  show(): void {
    if (!this.anchor.isConnected) this.canvas.after(this.anchor);
    const [box, unit] = [this.canvas.getBoundingClientRect(), this.anchor.getBoundingClientRect()];
    const { x, y } = (this.corner = { x: box.left + box.width / 2, y: box.top });
    Object.assign(this.overlay.style, {
      width: `${box.width / 2}px`,
      height: `${box.height}px`,
      transform: `scale(${1 / unit.width},${1 / unit.height}) translate(${x - unit.left}px,${y - unit.top}px)`,
    });
  }

  hide(): void {
    this.releaseAll();
    this.anchor.remove();
  }

  private releaseStick(): void {
    this.finger = undefined;
    this.stick.x = this.stick.y = 0;
    this.base.style.visibility = 'hidden';
  }

  private button(name: string): HTMLElement {
    const element = disc('shoal-touch-button', BUTTON_RADIUS);
    element.textContent = element.dataset.button = name;
    Object.assign(element.style, { pointerEvents: 'auto', opacity: '0.7' });
    const set = (down: boolean): void => {
      element.style.opacity = down ? '1' : '0.7';
      this.target.setButton(name, down);
    };
    holdWhilePressed(element, set);
    this.buttons.set(element, set);
    return element;
  }
}
