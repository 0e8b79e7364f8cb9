// A game names its buttons, and each has the bit of its place in that list.
import { refuse } from '../../../core/checks.ts';
import { describe, ShoalError } from '../../../core/errors.ts';

declare module '../../../core/settings.ts' {
  interface GameConfig {
    readonly buttons?: readonly string[];
  }
}

const MAX_BUTTONS = 32;

export function checkButtons(names: readonly string[]): void {
  if (!Array.isArray(names) || names.length > MAX_BUTTONS) refuse('"buttons"', 'an array of up to 32 names', names);
  names.forEach((name, i) => {
    if (typeof name !== 'string' || name === '') refuse(`buttons[${i}]`, 'a name', name);
    if (names.indexOf(name) !== i)
      throw new ShoalError('DUPLICATE_NAME', `two buttons are named "${name}". Rename one.`);
  });
}

export function buttonBit(names: readonly string[] | undefined, name: string): number {
  const index = names?.indexOf(name) ?? -1;
  if (index >= 0) return (1 << index) >>> 0;
  throw new ShoalError(
    'NOT_LISTED',
    `this game has no button ${describe(name)}. List it under "buttons" in defineGame.`,
  );
}
