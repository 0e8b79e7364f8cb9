// An element of the page as one of a player's buttons.

/** Tells `set` when a pointer presses the element and lets go. Returns a function that lets go. */
export function holdWhilePressed(element: HTMLElement, set: (down: boolean) => void, signal?: AbortSignal): () => void {
  const release = (): void => set(false);
  // Otherwise a finger that slips would scroll the page, and one that rests would open a menu.
  const { touchAction } = element.style;
  element.style.touchAction = 'none';
  signal?.addEventListener('abort', () => (element.style.touchAction = touchAction));
  element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  element.addEventListener('pointerdown', () => set(true), { signal });
  for (const type of ['pointerup', 'pointercancel', 'pointerleave'])
    element.addEventListener(type, release, { signal });
  return release;
}
