// A browser makes a click only of a finger that is alone on the screen. So a thumb on the stick would put the page's
// own buttons out of order, and their clicks are made here instead.

const CLICKABLE = 'a[href], button, input, label, summary, [role=button]';

export function clickBesideGame(isGame: (element: EventTarget) => boolean, signal: AbortSignal): void {
  /** Whether a finger has been on the game, together with another, since the screen was last clear. */
  let crowded = false;
  const onStart = ({ touches }: TouchEvent): void => {
    crowded = touches.length > 1 && (crowded || Array.from(touches).some(({ target }) => isGame(target)));
  };
  const onEnd = (event: TouchEvent): void => {
    if (!crowded || event.defaultPrevented) return;
    for (const { target, clientX, clientY } of Array.from(event.changedTouches)) {
      const control = target instanceof Element && target.closest(CLICKABLE);
      if (!(control instanceof HTMLElement && control.contains(document.elementFromPoint(clientX, clientY)))) continue;
      // A browser that would have clicked after all must not do so too.
      if (event.cancelable) event.preventDefault();
      control.click();
    }
  };
  window.addEventListener('touchstart', onStart, { signal, capture: true, passive: true });
  window.addEventListener('touchend', onEnd, { signal });
}
