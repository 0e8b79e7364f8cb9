// Keys and gamepad buttons. Moving needs no entry: WASD, the arrows, sticks and touch are the engine's defaults.
import type { Controls } from 'shoal-engine/browser';

const pause = ['KeyP', 'Escape', 'Enter', 'PadStart'];

const seat = (fire: string[], pulse: string[]): Record<string, string[]> => ({
  fire: [...fire, 'PadA', 'PadR2'],
  pulse: [...pulse, 'PadB', 'PadX', 'PadL2'],
  pause: ['PadStart'],
});

/** Two players can share the keyboard. A third and a fourth need gamepads. */
export function controlsFor(players: number): Controls {
  const first = { buttons: { ...seat(['Space', 'KeyZ'], ['KeyX']), pause }, touch: ['fire', 'pulse'] };
  const others = [seat(['Period'], ['Comma']), seat([], []), seat([], [])].map((buttons) => ({ buttons }));
  return [first, ...others].slice(0, players);
}
