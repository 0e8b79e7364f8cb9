// Keys, by their place on the keyboard. The page keeps those that are typed into a field or form a shortcut.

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

/** Returns a function that releases every key. */
export function listenToKeyboard(target: KeyTarget, signal: AbortSignal): () => void {
  const down = new Set<string>();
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
    // Enter is how a keyboard works a link or a button that has the focus.
    if (code === 'Enter' && element instanceof HTMLElement && element.matches('a, button, summary')) return;
    if (target.uses(code)) event.preventDefault();
    down.add(code);
    target.set(code, true);
  };
  // macOS reports no release of other keys while Command is held.
  const onKeyUp = ({ code, key }: KeyboardEvent): void => (key === 'Meta' ? releaseAll() : release(code));

  window.addEventListener('keydown', onKeyDown, { signal });
  window.addEventListener('keyup', onKeyUp, { signal, capture: true });
  window.addEventListener('focusin', (event) => takesTyping(event.composedPath()[0]) && releaseAll(), { signal });
  return releaseAll;
}
