// Keys and gamepads press the page's own buttons: those that name them in `data-keys`, or the one that has the focus.
import { isVisible } from './dom.ts';

const PAD_NAMES = ['A', 'B', 'X', 'Y', 'L1', 'R1', 'L2', 'R2', 'Select', 'Start'].map((name) => `Pad${name}`);
const [BACK, FORTH] = [
  [12, 14],
  [13, 15],
];

const usable = (selector: string): HTMLElement[] =>
  [...document.querySelectorAll<HTMLElement>(`${selector}:not(:disabled)`)].filter(isVisible);

/** The page shows the hints for the device that was used last. */
const use = (device: 'keys' | 'pad' | 'touch'): void => void (document.body.dataset.device = device);

function act(name: string): boolean {
  // A question that is open takes all keys, and so does the screen that says why the game has stopped.
  const cover = ['dialog[open]', '#trouble:not([hidden])'].find((selector) => document.querySelector(selector));
  const scope = cover ?? 'body';
  const menu = usable(`${cover ?? '#menus'} :is(button, summary)`);
  const place = menu.indexOf(document.activeElement as HTMLElement);
  const [target] = name === 'PadA' && menu.length > 0 ? [menu[place]] : usable(`${scope} [data-keys~="${name}"]`);
  if (name === 'back' || name === 'forth') menu.at((place + (name === 'back' ? -1 : 1)) % menu.length)?.focus();
  target?.click();
  return target !== undefined;
}

function heldOn({ buttons, axes: [x, y] }: Gamepad): string[] {
  const isDown = (index: number): boolean => buttons[index]?.pressed;
  const names = PAD_NAMES.filter((_, index) => isDown(index));
  if (BACK.some(isDown) || Math.min(x, y) < -0.6) names.push('back');
  if (FORTH.some(isDown) || Math.max(x, y) > 0.6) names.push('forth');
  return names;
}

/** Returns a function to call in every frame. */
export function listenForShortcuts(): () => void {
  use(matchMedia('(pointer: coarse)').matches ? 'touch' : 'keys');
  addEventListener('pointerdown', ({ pointerType }) => use(pointerType === 'touch' ? 'touch' : 'keys'), true);
  addEventListener('keydown', (event) => {
    use('keys');
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code && act(event.code)) event.preventDefault();
  });

  let held: string[] = [];
  return () => {
    // Only a secure page has gamepads.
    const now = (navigator.getGamepads?.() ?? []).flatMap((pad) => (pad ? heldOn(pad) : []));
    if (now.length > 0) use('pad');
    // On the release, so that the press that ends a menu does not also act in the game.
    for (const name of held) if (!now.includes(name)) act(name);
    held = now;
  };
}
