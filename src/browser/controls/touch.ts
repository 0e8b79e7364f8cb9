// A stick and buttons over the canvas, which appear at the first touch. The stick is centred wherever a finger lands
// on the left half, and follows that finger once it leaves the rim.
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

export class TouchControls {
  readonly stick: Stick = { x: 0, y: 0 };
  private readonly overlay = document.createElement('div');
  private readonly base = disc('shoal-touch-stick', STICK_RADIUS);
  private readonly knob = disc('shoal-touch-knob', KNOB_RADIUS);
  private readonly releases: (() => void)[] = [];
  private finger: number | undefined;
  private centre = { x: 0, y: 0 };

  constructor(
    private readonly canvas: HTMLElement,
    buttons: readonly string[],
    private readonly target: TouchTarget,
  ) {
    const { overlay, base, knob } = this;
    overlay.className = 'shoal-touch';
    overlay.style.cssText =
      'position:fixed;pointer-events:none;user-select:none;-webkit-user-select:none;box-sizing:border-box;' +
      `padding:${MARGIN}px;display:flex;flex-flow:row-reverse wrap-reverse;align-content:flex-start;gap:14px`;
    base.style.position = 'fixed';
    knob.style.background = '#ffffff99';
    base.append(knob);
    overlay.append(base, ...buttons.map((name) => this.button(name)));
    this.releaseStick();
  }

  /** Returns whether the stick took this finger. */
  press(event: PointerEvent): boolean {
    if (!this.overlay.isConnected) this.canvas.after(this.overlay);
    const { left, width } = this.place();
    if (this.finger !== undefined || event.clientX > left + width / 2) return false;
    this.finger = event.pointerId;
    this.centre = { x: event.clientX, y: event.clientY };
    this.base.style.visibility = 'visible';
    return this.move(event);
  }

  /** Returns whether this is the stick's finger. */
  move({ pointerId, clientX, clientY }: PointerEvent): boolean {
    if (pointerId !== this.finger) return false;
    const { centre, stick } = this;
    const reach = Math.max(Math.hypot(clientX - centre.x, clientY - centre.y), STICK_RADIUS);
    stick.x = (clientX - centre.x) / reach;
    stick.y = (clientY - centre.y) / reach;
    centre.x = clientX - stick.x * STICK_RADIUS;
    centre.y = clientY - stick.y * STICK_RADIUS;
    this.base.style.left = `${centre.x - STICK_RADIUS}px`;
    this.base.style.top = `${centre.y - STICK_RADIUS}px`;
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
    for (const release of this.releases) release();
  }

  /** Keeps the buttons over a canvas that moves or changes size. */
  update(): void {
    if (this.overlay.isConnected) this.place();
  }

  hide(): void {
    this.releaseAll();
    this.overlay.remove();
  }

  private place(): DOMRect {
    const box = this.canvas.getBoundingClientRect();
    const [left, top, width, height] = [box.left + box.width / 2, box.top, box.width / 2, box.height].map(
      (n) => `${n}px`,
    );
    Object.assign(this.overlay.style, { left, top, width, height });
    return box;
  }

  private releaseStick(): void {
    this.finger = undefined;
    this.stick.x = this.stick.y = 0;
    this.base.style.visibility = 'hidden';
  }

  private button(name: string): HTMLElement {
    const element = disc('shoal-touch-button', BUTTON_RADIUS);
    element.textContent = element.dataset.button = name;
    Object.assign(element.style, { pointerEvents: 'auto', touchAction: 'none', opacity: '0.7' });
    const set = (down: boolean): void => {
      element.style.opacity = down ? '1' : '0.7';
      this.target.setButton(name, down);
    };
    const release = (): void => set(false);
    element.addEventListener('pointerdown', () => set(true));
    for (const type of ['pointerup', 'pointercancel', 'pointerleave']) element.addEventListener(type, release);
    element.addEventListener('contextmenu', (event) => event.preventDefault());
    this.releases.push(release);
    return element;
  }
}
