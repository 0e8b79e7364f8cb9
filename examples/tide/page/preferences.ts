// What this browser remembers between visits, besides the saved games.
export interface Result {
  nights: number;
  slain: number;
  horde: number;
}

interface Preferences {
  /** The horde that the player chose, and the one that the device was measured to take. */
  horde: number;
  suits: number;
  /** The horde to reserve memory for. It never shrinks, since a saved game may need it. */
  room: number;
  muted: boolean;
  showsTiming: boolean;
  best: Result;
}

const KEY = 'tide.preferences';

/** A browser that forbids storage throws, and then they last until the page closes. */
function inStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const stored = (): Partial<Preferences> | undefined => inStorage(() => JSON.parse(localStorage[KEY]));
let latest: Partial<Preferences> = {};

export const recall = <Key extends keyof Preferences>(key: Key): Preferences[Key] | undefined =>
  (stored() ?? latest)[key];

/** Returns whether it will outlast the page. */
export function remember<Key extends keyof Preferences>(key: Key, value: Preferences[Key]): boolean {
  latest = { ...(stored() ?? latest), [key]: value };
  inStorage(() => localStorage.setItem(KEY, JSON.stringify(latest)));
  return stored() !== undefined;
}

/** More nights are better, and then more crabs slain. */
export function keepIfBest(result: Result): void {
  const { nights, slain } = recall('best') ?? { nights: 0, slain: 0 };
  if ((result.nights - nights || result.slain - slain) > 0) remember('best', result);
}
