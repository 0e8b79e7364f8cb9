// Elements of the page as a player's controls.

/** Keeps a finger that moves on the element from scrolling or zooming the page. */
export function takeGestures(element: HTMLElement, signal?: AbortSignal): void {
  const { touchAction } = element.style;
  element.style.touchAction = 'none';
  signal?.addEventListener('abort', () => (element.style.touchAction = touchAction));
  // Chromium would still start an unseen fling after a flick, and spend the next tap on stopping it.
  const cancel = (event: TouchEvent): void => void (event.cancelable && event.preventDefault());
  element.addEventListener('touchmove', cancel, { signal, passive: false });
}

/** Tells `set` when a pointer presses the element and lets go. Returns a function that lets go. */
export function holdWhilePressed(element: HTMLElement, set: (down: boolean) => void, signal?: AbortSignal): () => void {
  const release = (): void => set(false);
  takeGestures(element, signal);
  // A finger that rests would open a menu.
  element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  element.addEventListener('pointerdown', () => set(true), { signal });
  for (const type of ['pointerup', 'pointercancel', 'pointerleave'])
    element.addEventListener(type, release, { signal });
  return release;
}
