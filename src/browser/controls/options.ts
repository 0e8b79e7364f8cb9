// What a page may say about its players' devices.

/**
 * A key, by its `KeyboardEvent.code` (`'KeyW'`, `'Space'`, `'ArrowLeft'`); a mouse button (`'MouseLeft'`,
 * `'MouseMiddle'`, `'MouseRight'`); or a button of a standard gamepad (`'PadA'`, `'PadB'`, `'PadX'`, `'PadY'`,
 * `'PadL1'`, `'PadR1'`, `'PadL2'`, `'PadR2'`, `'PadSelect'`, `'PadStart'`, `'PadL3'`, `'PadR3'`, `'PadUp'`, `'PadDown'`,
 * `'PadLeft'`, `'PadRight'`); or an element of the page, held down by a finger or the mouse. An array gives several.
 */
export type Bindings = string | HTMLElement | readonly (string | HTMLElement)[];

/** One local player's devices. */
export interface PlayerControls {
  /**
   * Directions on the screen. By default a lone player has WASD and the arrows, the first of several has WASD and the
   * second the arrows, and each has a gamepad's direction pad. A gamepad's left stick always moves.
   */
  left?: Bindings;
  right?: Bindings;
  up?: Bindings;
  down?: Bindings;
  /** By the names in the game's `buttons`. Without this, the game's first four buttons get default bindings. */
  buttons?: Readonly<Record<string, Bindings>>;
  /** Which gamepad, counting from 0 in the order in which they were connected. The default is the player's slot. */
  gamepad?: number | false;
  /** Whether the pointer sets `aimX` and `aimY`. By default, only for the first player. */
  pointer?: boolean;
  /**
   * Whether a touch brings up a stick and buttons on the screen. A list names the buttons to show, and `true` shows
   * the game's first four. By default, only for the first player.
   */
  touch?: boolean | readonly string[];
  /**
   * What a finger on the right half does. With `'point'`, the default, it aims at the place that it touches. With
   * `'stick'` it aims in the direction in which it is pushed, as a gamepad's right stick does. Both hold `MouseLeft`.
   */
  touchAim?: 'point' | 'stick';
  /** What sets the input's `angle`: nothing (the default), the direction of movement, or the direction of aim. */
  face?: 'none' | 'move' | 'aim';
}

/** The option `controls` of `play`: one player's devices, or a list with those of slot 0, 1 and so on, or none. */
export type Controls = PlayerControls | readonly PlayerControls[] | false;
