// The option `controls`, checked and with its defaults filled in.
import { checkInteger, checkKeys, refuse } from '../../core/checks.ts';
import { buttonBit } from '../../features/gameplay/input/buttons.ts';
import { DIRECTIONS, FACINGS, type Facing } from '../../features/gameplay/input/control-board.ts';
import type { Bindings, Controls, PlayerControls } from './options.ts';

/** In the order of `MouseEvent.buttons`, and of the standard gamepad's buttons. */
export const MOUSE_BUTTONS = ['MouseLeft', 'MouseRight', 'MouseMiddle'];
export const PAD_BUTTONS = 'A B X Y L1 R1 L2 R2 Select Start L3 R3 Up Down Left Right'
  .split(' ')
  .map((id) => `Pad${id}`);

const KEY_CODE = new RegExp(
  '^(Key[A-Z]|Digit\\d|F\\d\\d?|(Numpad|Intl|Lang)\\w+|Arrow(Left|Right|Up|Down)|Page(Up|Down)|' +
    '(Shift|Control|Alt|Meta|Bracket)(Left|Right)|(Caps|Num|Scroll)Lock|Space|Enter|Escape|Tab|Backspace|Delete|' +
    'Insert|Home|End|Pause|ContextMenu|Minus|Equal|Comma|Period|Slash|Backslash|Semicolon|Quote|Backquote)$',
);

const MAX_LOCAL_PLAYERS = 8;
const WASD = { left: 'KeyA', right: 'KeyD', up: 'KeyW', down: 'KeyS' };
const ARROWS = { left: 'ArrowLeft', right: 'ArrowRight', up: 'ArrowUp', down: 'ArrowDown' };
const DIRECTION_PAD = { left: 'PadLeft', right: 'PadRight', up: 'PadUp', down: 'PadDown' };
/** For the first two players, the keys of the game's first four buttons. */
const BUTTON_KEYS = [
  [['Space', 'MouseLeft'], ['ShiftLeft'], ['KeyE'], ['KeyQ']],
  [['Enter'], ['ShiftRight'], ['Period'], ['Slash']],
];
const DEFAULT_BUTTONS = 4;
const PLAYER_KEYS = [...Object.keys(DIRECTIONS), 'buttons', 'gamepad', 'pointer', 'touch', 'touchAim', 'face'];

/** The name of a key or a button, or an element of the page. */
export type Source = string | HTMLElement;

export interface PlayerBindings {
  /** For each switch of the control board that is bound, whatever holds it down. */
  readonly switches: ReadonlyMap<number, readonly Source[]>;
  readonly gamepad: number | false;
  readonly pointer: boolean;
  /** The buttons to show on a touch screen, if this player has it. */
  readonly touch: readonly string[] | undefined;
  readonly touchAim: 'point' | 'stick';
  readonly face: Facing;
}

/** The name under which a button on the screen holds its switch down. */
export const touchBinding = (button: string): string => `Touch:${button}`;

export function bindingsOf(controls: Controls = {}, buttons: readonly string[] = []): PlayerBindings[] {
  if (controls === false) return [];
  const players = (Array.isArray(controls) ? controls : [controls]) as PlayerControls[];
  checkInteger('the number of players in "controls"', players.length, 0, MAX_LOCAL_PLAYERS);
  const all = players.map((player, slot) => playerBindings(player, slot, players.length, buttons));
  if (all.filter(({ touch }) => touch).length > 1)
    refuse('"touch" in "controls"', 'on for one player at most', controls);
  return all;
}

function playerBindings(player: PlayerControls, slot: number, count: number, names: readonly string[]): PlayerBindings {
  const first = slot === 0;
  const {
    buttons,
    gamepad = slot,
    pointer = first,
    touch = first,
    touchAim = 'point',
    face = 'none',
  } = checkKeys('"controls"', player, PLAYER_KEYS);
  if (gamepad !== false) checkInteger('"gamepad" in "controls"', gamepad, 0, 63);
  if (typeof pointer !== 'boolean') refuse('"pointer" in "controls"', 'true or false', pointer);
  if (typeof touch !== 'boolean' && !Array.isArray(touch))
    refuse('"touch" in "controls"', 'true, false or button names', touch);
  if (touchAim !== 'point' && touchAim !== 'stick') refuse('"touchAim" in "controls"', "'point' or 'stick'", touchAim);
  if (!FACINGS.includes(face)) refuse('"face" in "controls"', "'none', 'move' or 'aim'", face);
  if (buttons !== undefined && (typeof buttons !== 'object' || buttons === null || Array.isArray(buttons))) {
    refuse('"buttons" in "controls"', "an object such as { fire: 'Space' }", buttons);
  }

  const switches = new Map<number, Source[]>();
  const keySets = count === 1 ? [WASD, ARROWS] : [WASD, ARROWS].slice(slot, slot + 1);
  for (const direction of Object.keys(DIRECTIONS) as (keyof typeof DIRECTIONS)[]) {
    const defaults = [...keySets, DIRECTION_PAD].map((keys) => keys[direction]);
    switches.set(DIRECTIONS[direction], checkBindings(direction, player[direction] ?? defaults));
  }

  const bind = (name: string, bindings: Source[]): void => {
    const index = 31 - Math.clz32(buttonBit(names, name));
    switches.set(index, [...(switches.get(index) ?? []), ...bindings]);
  };
  const leading = names.slice(0, DEFAULT_BUTTONS);
  if (buttons) for (const [name, bindings] of Object.entries(buttons)) bind(name, checkBindings(name, bindings));
  else leading.forEach((name, i) => bind(name, [...(BUTTON_KEYS[slot]?.[i] ?? []), PAD_BUTTONS[i]]));
  const shown = touch === true ? leading : touch || undefined;
  for (const name of shown ?? []) bind(name, [touchBinding(name)]);
  return { switches, gamepad, pointer, touch: shown, touchAim, face };
}

function checkBindings(what: string, bindings: Bindings): Source[] {
  const isKnown = (name: string): boolean => KEY_CODE.test(name) || [...MOUSE_BUTTONS, ...PAD_BUTTONS].includes(name);
  return [bindings].flat().map((source) => {
    if (typeof source === 'string' ? isKnown(source) : source instanceof HTMLElement) return source;
    const expected = "a key's code such as 'KeyW' or 'Space', or 'MouseLeft', or 'PadA', or an element";
    return refuse(`a binding of "${what}"`, expected, source);
  });
}
