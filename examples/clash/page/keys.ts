// The keyboard moves the view, and presses each button that names a key in `data-key`.
import type { App } from 'shoal-engine/browser';
import type { Camera } from './camera.ts';

/** CSS pixels in a millisecond. */
const PAN_SPEED = 0.9;

export function listenToKeys(app: App, camera: Camera): void {
  const down = new Set<string>();
  addEventListener('keydown', ({ code, repeat, ctrlKey, altKey, metaKey }) => {
    if (repeat || ctrlKey || altKey || metaKey) return;
    down.add(code);
    const button = [...document.querySelectorAll<HTMLElement>('[data-key]')].find(
      ({ dataset }) => dataset.key === code,
    );
    if (button?.offsetParent) button.click();
  });
  addEventListener('keyup', ({ code }) => down.delete(code));
  addEventListener('blur', () => down.clear());

  const held = (...codes: string[]): number => Number(codes.some((code) => down.has(code)));
  app.pixi.ticker.add(({ deltaMS }) => {
    const x = (held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft')) * PAN_SPEED * deltaMS;
    const y = (held('KeyS', 'ArrowDown') - held('KeyW', 'ArrowUp')) * PAN_SPEED * deltaMS;
    if (x !== 0 || y !== 0) camera.drag({ x, y }, { x: 0, y: 0 });
  });
}
