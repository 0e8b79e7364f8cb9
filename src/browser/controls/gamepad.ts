// Gamepads have no events, so each frame reads them.

export interface Stick {
  x: number;
  y: number;
}

/** A worn stick rests this far from its centre. */
const DEAD_ZONE = 0.2;

function listGamepads(): (Gamepad | null)[] {
  try {
    return navigator.getGamepads();
  } catch {
    // An insecure page has no gamepads, and a frame may be denied them.
    return [];
  }
}

/** Numbers the gamepads in the order in which they appear. A gamepad keeps its number when another is unplugged. */
export class Gamepads {
  /** For each number, its gamepad's place in the browser's list, or −1. */
  private readonly places: number[];

  constructor(count: number) {
    this.places = new Array<number>(count).fill(-1);
  }

  /** The gamepad of each number. A gamepad that has no number takes the lowest that is free. */
  read(): (Gamepad | undefined)[] {
    const { places } = this;
    const listed = listGamepads();
    listed.forEach((pad, place) => {
      if (!pad || places.includes(place)) return;
      const free = places.findIndex((held) => !listed[held]);
      if (free >= 0) places[free] = place;
    });
    return places.map((place) => listed[place] ?? undefined);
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
