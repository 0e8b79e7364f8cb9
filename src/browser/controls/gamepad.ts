// Gamepads have no events, so each frame reads them.

export interface Stick {
  x: number;
  y: number;
}

/** A worn stick rests this far from its centre. */
const DEAD_ZONE = 0.2;

export function connectedGamepads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // An insecure page has no gamepads, and a frame may be denied them.
    return [];
  }
}

/** Stick 0 is the left one and 1 the right. Its length grows from 0 at the dead zone's edge to 1. */
export function stickOf(pad: Gamepad | undefined, stick: number): Stick {
  // With no known mapping, the axes after the first two may be triggers, which rest at −1.
  if (stick > 0 && pad?.mapping === '') return { x: 0, y: 0 };
  const [x, y] = [pad?.axes[2 * stick] ?? 0, pad?.axes[2 * stick + 1] ?? 0];
  const length = Math.hypot(x, y);
  if (!(length > DEAD_ZONE)) return { x: 0, y: 0 };
  const scale = (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
  return { x: x * scale, y: y * scale };
}
