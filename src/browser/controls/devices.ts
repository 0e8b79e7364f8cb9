// The page's keyboard, pointer, touch screen and gamepads, written to a control board for the tick to take.
// Every key and button has a name, and a switch is down while any name bound to it is held.
import type { ControlBoard } from '../../features/gameplay/input/control-board.ts';
import { MOUSE_BUTTONS, PAD_BUTTONS, touchBinding, type PlayerBindings, type Source } from './bindings.ts';
import { holdWhilePressed, takeGestures } from './elements.ts';
import { Gamepads, stickOf, type Stick } from './gamepad.ts';
import { listenToKeyboard } from './keyboard.ts';
import { clickBesideGame } from './taps.ts';
import { TouchControls } from './touch.ts';

/** What the devices need of the view. */
export interface Surface {
  readonly canvas: HTMLElement;
  /** From CSS pixels, counted from the canvas's top left corner, before any CSS transform. */
  screenToWorld(point: { x: number; y: number }): { x: number; y: number };
}

/** How far from the player a stick aims, in CSS pixels. */
const STICK_AIM_PIXELS = 200;
/** A thumb that rests on the screen trembles by this share of the stick's reach. */
const THUMB_DEAD_ZONE = 0.25;

/** From the window's pixels to an element's own, as `offsetX` and `offsetY` count them: a CSS scale is undone. */
function onElement(element: HTMLElement, { x, y }: { x: number; y: number }): { x: number; y: number } {
  const { left, top, width, height } = element.getBoundingClientRect();
  return {
    x: ((x - left) * element.offsetWidth) / width - element.clientLeft,
    y: ((y - top) * element.offsetHeight) / height - element.clientTop,
  };
}

class LocalPlayer {
  readonly held = new Set<Source>();
  readonly bound: ReadonlySet<Source>;
  padStick: Stick = { x: 0, y: 0 };
  /** Whether the pointer has moved since the right stick last did. */
  aimsByPointer = false;

  constructor(
    readonly slot: number,
    readonly bindings: PlayerBindings,
    private readonly board: ControlBoard,
  ) {
    this.bound = new Set([...bindings.switches.values()].flat());
    board.setFacing(slot, bindings.face);
  }

  set(name: Source, down: boolean): void {
    const { held } = this;
    if (!this.bound.has(name) || held.has(name) === down) return;
    if (down) held.add(name);
    else held.delete(name);
    for (const [index, names] of this.bindings.switches) {
      const anyDown = names.some((each) => held.has(each));
      this.board.setSwitch(this.slot, index, anyDown);
    }
  }
}

export class Devices {
  private readonly players: readonly LocalPlayer[];
  private readonly gamepads: Gamepads;
  private readonly listeners = new AbortController();
  private readonly releaseKeys: () => void;
  private readonly releaseElements: (() => void)[];
  private readonly touch: TouchControls | undefined;
  private readonly toucher: LocalPlayer | undefined;
  /** In the window, so that it stays true when the canvas moves. */
  private readonly pointer = { x: 0, y: 0 };
  /** The pointer that went down on the canvas and is still down. */
  private dragging: number | undefined;
  private focused = true;
  /** Whether the stick and the buttons are wanted: at first on a touch screen, and then by the latest pointer. */
  private byTouch = matchMedia('(pointer: coarse)').matches;
  /** The world's y for one CSS pixel down the screen. */
  private unitsDown = 1;
  private hasTakenGestures = false;

  /** `board` has a place for each of `bindings`. */
  constructor(
    private readonly board: ControlBoard,
    bindings: readonly PlayerBindings[],
    private readonly surface: Surface,
  ) {
    const { signal } = this.listeners;
    const { canvas } = surface;
    this.players = bindings.map((each, slot) => new LocalPlayer(slot, each, board));
    this.gamepads = new Gamepads(Math.max(...bindings.map(({ gamepad }) => (gamepad === false ? 0 : gamepad + 1))));
    this.toucher = this.players.find((player) => player.bindings.touch);
    if (this.toucher) {
      this.touch = new TouchControls(canvas, this.toucher.bindings.touch!, {
        setButton: (name, down) => this.set(touchBinding(name), down),
        stickMoved: () => this.writeSticks(),
        aimMoved: this.toucher.bindings.touchAim === 'stick' ? this.aimByThumb : undefined,
      });
      clickBesideGame((element) => this.touch!.owns(element), signal);
    }
    const sources = new Set(this.players.flatMap(({ bound }) => [...bound]));
    this.releaseElements = [...sources]
      .filter((source) => typeof source !== 'string')
      .map((element) => holdWhilePressed(element, (down) => this.set(element, down), signal));
    const binds = (code: string): boolean => sources.has(code);
    this.releaseKeys = listenToKeyboard({ binds, uses: this.uses, set: this.set }, signal);

    window.addEventListener('pointerdown', this.followPointerType, { signal, capture: true });
    canvas.addEventListener('pointerdown', this.onPointerDown, { signal });
    canvas.addEventListener('contextmenu', (event) => this.uses('MouseRight') && event.preventDefault(), { signal });
    window.addEventListener('pointermove', this.onPointerMove, { signal, capture: true });
    window.addEventListener('pointerup', this.onPointerUp, { signal, capture: true });
    window.addEventListener('pointercancel', this.onPointerUp, { signal, capture: true });
    window.addEventListener('blur', () => this.setFocused(false), { signal });
    window.addEventListener('focus', () => this.setFocused(true), { signal });
    document.addEventListener('visibilitychange', () => this.setFocused(!document.hidden), { signal });
    this.refresh();
  }

  /** Call it in every frame, once the camera has moved. */
  update(): void {
    if (this.players.some(({ slot }) => this.board.isHeard(slot))) this.refresh();
  }

  private refresh(): void {
    const { surface, board, toucher } = this;
    const worldY = (y: number): number => surface.screenToWorld({ x: 0, y }).y;
    this.unitsDown = worldY(1) - worldY(0) || this.unitsDown;
    const pads = this.focused ? this.gamepads.read() : [];
    for (const player of this.players) {
      const { gamepad } = player.bindings;
      this.readGamepad(player, gamepad === false ? undefined : pads[gamepad]);
    }
    this.writeSticks();
    this.writePointer();
    if (this.byTouch && toucher && board.isHeard(toucher.slot)) this.touch!.show();
    const usesFingers = ({ bindings, slot }: LocalPlayer): boolean =>
      (bindings.pointer || bindings.touch !== undefined) && board.isHeard(slot);
    if (!this.hasTakenGestures && this.players.some(usesFingers)) {
      this.hasTakenGestures = true;
      takeGestures(surface.canvas, this.listeners.signal);
    }
  }

  dispose(): void {
    this.listeners.abort();
    this.touch?.hide();
  }

  private readonly set = (name: Source, down: boolean): void => {
    for (const player of this.players) player.set(name, down);
  };

  private readonly uses = (name: string): boolean =>
    this.players.some(({ bound, slot }) => bound.has(name) && this.board.isHeard(slot));

  private setFocused(focused: boolean): void {
    this.focused = focused;
    if (focused) return;
    this.releaseKeys();
    for (const release of this.releaseElements) release();
    this.setMouseButtons(0);
    this.touch?.releaseAll();
    this.refresh();
  }

  private readGamepad(player: LocalPlayer, pad: Gamepad | undefined): void {
    for (let i = 0; i < PAD_BUTTONS.length; i++) player.set(PAD_BUTTONS[i], pad?.buttons[i]?.pressed ?? false);
    player.padStick = stickOf(pad, 0);
    this.aimAlong(player, stickOf(pad, 1));
  }

  /** The thumb also holds `MouseLeft` down, as it does when it is the pointer. */
  private readonly aimByThumb = (stick: Stick): void => {
    const isPushed = Math.hypot(stick.x, stick.y) > THUMB_DEAD_ZONE;
    if (isPushed) this.aimAlong(this.toucher!, stick);
    this.toucher!.set('MouseLeft', isPushed);
  };

  /** A stick at rest leaves the aim as it was. */
  private aimAlong(player: LocalPlayer, { x, y }: Stick): void {
    if (x === 0 && y === 0) return;
    const scale = STICK_AIM_PIXELS / Math.hypot(x, y);
    player.aimsByPointer = false;
    this.board.setAim(player.slot, x * scale * Math.abs(this.unitsDown), y * scale * this.unitsDown, true);
  }

  private writeSticks(): void {
    for (const player of this.players) {
      const { x, y } = player.padStick;
      const finger = player === this.toucher ? this.touch?.stick : undefined;
      this.board.setStick(player.slot, x + (finger?.x ?? 0), y + (finger?.y ?? 0), Math.sign(this.unitsDown));
    }
  }

  private writePointer(): void {
    for (const { aimsByPointer, slot } of this.players) {
      if (!aimsByPointer) continue;
      const { x, y } = this.surface.screenToWorld(onElement(this.surface.canvas, this.pointer));
      if (Number.isFinite(x + y)) this.board.setAim(slot, x, y, false);
    }
  }

  private readonly followPointerType = ({ pointerType, target }: PointerEvent): void => {
    if (pointerType === 'touch') this.byTouch = true;
    if (pointerType !== 'mouse' || target !== this.surface.canvas) return;
    this.byTouch = false;
    this.touch?.hide();
  };

  private readonly onPointerDown = (event: PointerEvent): void => {
    const { touch, toucher } = this;
    if (event.pointerType === 'touch' && toucher && this.board.isHeard(toucher.slot) && touch?.press(event)) return;
    this.dragging = event.pointerId;
    this.onPointerMove(event);
  };

  /** A second mouse button going down or up arrives as a move. The aim is written first, so a click never lags it. */
  private readonly onPointerMove = (event: PointerEvent): void => {
    const dragged = event.pointerId === this.dragging;
    if (this.touch?.move(event) || (event.pointerType === 'touch' && !dragged)) return;
    this.pointer.x = event.clientX;
    this.pointer.y = event.clientY;
    for (const player of this.players) player.aimsByPointer = player.bindings.pointer;
    this.writePointer();
    if (dragged) this.setMouseButtons(event.buttons);
  };

  private readonly onPointerUp = (event: PointerEvent): void => {
    if (!this.touch?.lift(event) && event.pointerId === this.dragging) this.setMouseButtons(0);
  };

  private setMouseButtons(buttons: number): void {
    if (buttons === 0) this.dragging = undefined;
    MOUSE_BUTTONS.forEach((name, i) => this.set(name, (buttons & (1 << i)) !== 0));
  }
}
