// Sticks and buttons over the canvas. The left half has the stick that moves, and the right half may have one that aims.
import { holdWhilePressed } from './elements.ts';
import type { Stick } from './gamepad.ts';
import { disc, TouchStick } from './touch-stick.ts';

/** In CSS pixels. */
const BUTTON_RADIUS = 34;
const MARGIN = 24;

export interface TouchTarget {
  setButton(name: string, down: boolean): void;
  stickMoved(): void;
  /** Without this, the right half has no stick. */
  aimMoved?: (stick: Stick) => void;
}

const clearOfNotch = (side: string): string => `calc(${MARGIN}px + env(safe-area-inset-${side}))`;

export class TouchControls {
  readonly stick: TouchStick;
  private readonly aim: TouchStick | undefined;
  /** A transformed ancestor moves and scales even a fixed element. This one shows by how much, for `show` to undo. */
  private readonly anchor = document.createElement('div');
  /** Covers the right half of the canvas. */
  private readonly overlay = document.createElement('div');
  private readonly buttons = new Map<Element | null, (down: boolean) => void>();
  /** The overlay's top left corner, in the window. */
  private corner = { x: 0, y: 0 };

  constructor(
    private readonly canvas: HTMLElement,
    buttons: readonly string[],
    private readonly target: TouchTarget,
  ) {
    const { anchor, overlay } = this;
    this.stick = new TouchStick(() => target.stickMoved());
    this.aim = target.aimMoved && new TouchStick(target.aimMoved);
    anchor.style.cssText = 'position:fixed;left:0;top:0;width:1px;height:1px;pointer-events:none';
    overlay.className = 'shoal-touch';
    overlay.style.cssText =
      'position:absolute;transform-origin:0 0;user-select:none;-webkit-user-select:none;box-sizing:border-box;' +
      `padding:${MARGIN}px ${clearOfNotch('right')} ${clearOfNotch('bottom')} 0;` +
      'display:flex;flex-flow:row-reverse wrap-reverse;align-content:flex-start;gap:14px';
    overlay.append(...this.sticks.map(({ base }) => base), ...buttons.map((name) => this.button(name)));
    anchor.append(overlay);
  }

  private get sticks(): TouchStick[] {
    return this.aim ? [this.stick, this.aim] : [this.stick];
  }

  /** Whether a touch that began on this element is the game's. */
  owns(element: EventTarget): boolean {
    return element === this.canvas || this.buttons.has(element as Element);
  }

  /** For a touch on the canvas. Returns whether a stick or a button took it. */
  press(event: PointerEvent): boolean {
    this.show();
    // The touch that brings the buttons up may have landed where one now is.
    const under = document.elementFromPoint(event.clientX, event.clientY);
    if (this.buttons.has(under)) {
      under!.setPointerCapture(event.pointerId);
      this.buttons.get(under)!(true);
      return true;
    }
    const stick = event.clientX > this.corner.x ? this.aim : this.stick;
    // Where a stick aims, a stray finger must not aim as the pointer.
    if (!stick || stick.finger !== undefined) return this.aim !== undefined;
    stick.grab(event);
    return this.move(event);
  }

  /** Returns whether this finger holds a stick. */
  move(event: PointerEvent): boolean {
    const stick = this.sticks.find(({ finger }) => finger === event.pointerId);
    stick?.follow(event, this.corner);
    return stick !== undefined;
  }

  /** Returns whether this finger held a stick. */
  lift(event: PointerEvent): boolean {
    const stick = this.sticks.find(({ finger }) => finger === event.pointerId);
    stick?.release();
    return stick !== undefined;
  }

  releaseAll(): void {
    for (const stick of this.sticks) stick.release();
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
