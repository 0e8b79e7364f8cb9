// Keys, by their place on the keyboard. The page keeps those that type, form a shortcut or work a button.

export interface KeyTarget {
  /** Whether any player has this key bound. */
  binds(code: string): boolean;
  /** Whether the game uses it now, so that the browser should not also scroll by it. */
  uses(code: string): boolean;
  set(code: string, down: boolean): void;
}

const CLICKED_INPUTS = ['button', 'checkbox', 'submit', 'reset'];

function takesTyping(element: EventTarget | undefined): boolean {
  if (element instanceof HTMLInputElement) return !CLICKED_INPUTS.includes(element.type);
  return element instanceof HTMLElement && (element.isContentEditable || element.matches('textarea, select'));
}

/** What each of these keys works, when it has the focus. */
const WORKED_BY: Record<string, string> = { Enter: 'a, button, input, summary', Space: 'button, input, summary' };

/** Returns a function that releases every key. */
export function listenToKeyboard(target: KeyTarget, signal: AbortSignal): () => void {
  const down = new Set<string>();
  /** What the pointer last went down on, until the focus leaves that. */
  let clicked: EventTarget[] = [];
  const release = (code: string): void => {
    if (down.delete(code)) target.set(code, false);
  };
  const releaseAll = (): void => down.forEach(release);
  const inShortcut = (held: boolean, modifier: string): boolean =>
    held && !target.binds(`${modifier}Left`) && !target.binds(`${modifier}Right`);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { code } = event;
    const [element] = event.composedPath();
    if (!target.binds(code) || takesTyping(element)) return;
    if (inShortcut(event.ctrlKey, 'Control') || inShortcut(event.metaKey, 'Meta') || inShortcut(event.altKey, 'Alt'))
      return;
    const worksPage = code in WORKED_BY && element instanceof HTMLElement && element.matches(WORKED_BY[code]);
    // A click leaves the focus on a button too, but that player's Space is still meant for the game.
    if (worksPage && !down.has(code) && !(code === 'Space' && clicked.includes(element))) return;
    if (target.uses(code)) event.preventDefault();
    down.add(code);
    target.set(code, true);
  };
  // macOS reports no release of other keys while Command is held.
  const onKeyUp = ({ code, key }: KeyboardEvent): void => (key === 'Meta' ? releaseAll() : release(code));
  const onFocusOut = (event: FocusEvent): void => void (clicked.includes(event.composedPath()[0]) && (clicked = []));

  window.addEventListener('pointerdown', (event) => (clicked = event.composedPath()), { signal, capture: true });
  window.addEventListener('focusout', onFocusOut, { signal });
  window.addEventListener('keydown', onKeyDown, { signal });
  window.addEventListener('keyup', onKeyUp, { signal, capture: true });
  window.addEventListener('focusin', (event) => takesTyping(event.composedPath()[0]) && releaseAll(), { signal });
  return releaseAll;
}
