// The pixi Application that a game is drawn with: the user's own, or one that fills an element of the page.
import { Application, unsafeEvalSupported, WebGLRenderer } from 'pixi.js';
import { refuse } from '../core/checks.ts';
import { ShoalError } from '../core/errors.ts';

export interface Surface {
  readonly pixi: Application;
  dispose(): void;
}

function noWebGl(cause?: unknown): ShoalError {
  const detail = 'Shoal draws with WebGL2, and this browser did not provide it. Is hardware acceleration turned off?';
  return new ShoalError('NO_WEBGL', detail, { cause });
}

function hasWebGl2({ renderer }: Application): boolean {
  return renderer instanceof WebGLRenderer && renderer.context.webGLVersion === 2;
}

export function borrowSurface(pixi: Application): Surface {
  if (!pixi?.renderer || !pixi.stage) refuse('"pixi"', 'a pixi Application whose init has finished', pixi);
  if (hasWebGl2(pixi)) return { pixi, dispose: () => {} };
  throw new ShoalError('NO_WEBGL', `Shoal draws with WebGL2. Start your Application with preference: 'webgl'.`);
}

/** A canvas that fills `parent`, or the window if that is the body. */
export async function createSurface(parent: HTMLElement): Promise<Surface> {
  // Pixi generates code, which a Content-Security-Policy may forbid. This module is its slower way, which needs none.
  // @ts-expect-error Its package gives it no types.
  if (!unsafeEvalSupported()) await import('pixi.js/unsafe-eval');
  const pixi = new Application();
  try {
    await pixi.init({ preference: 'webgl', background: 0x000000, powerPreference: 'high-performance' });
  } catch (cause) {
    throw noWebGl(cause);
  }
  if (!hasWebGl2(pixi)) {
    pixi.destroy();
    throw noWebGl();
  }
  const { canvas } = pixi;
  // Containment keeps the canvas's pixels from deciding its size; a parent with no height gets a 16:9 picture.
  const place = parent === document.body ? 'position:fixed;inset:0' : 'contain:size;aspect-ratio:16/9';
  canvas.style.cssText += `;display:block;width:100%;height:100%;${place}`;
  // Pixi takes every gesture from the page. The controls do so only once a player needs them.
  canvas.style.touchAction = '';
  parent.prepend(canvas);

  const fit = (): void => {
    const [width, height] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    pixi.renderer.resize(width, height, devicePixelRatio);
  };
  const observer = new ResizeObserver(() => {
    fit();
    pixi.render();
  });
  // Moving to another screen changes the pixel ratio and nothing else.
  const followRatio = (): void => void (pixi.renderer.resolution !== devicePixelRatio && fit());
  fit();
  observer.observe(canvas);
  pixi.ticker.add(followRatio);
  return {
    pixi,
    dispose() {
      observer.disconnect();
      pixi.destroy({ removeView: true }, { children: true });
    },
  };
}
