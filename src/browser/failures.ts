// Who hears that a page's world has stopped: the game's handlers if it has any, and otherwise the player.
import { refuse } from '../core/checks.ts';
import { ShoalError } from '../core/errors.ts';
import { callEach } from './page-events.ts';

const NOTICE_STYLE =
  'box-sizing:border-box;margin:0;padding:1em;max-height:100%;overflow:auto;white-space:pre-wrap;' +
  'font:15px/1.5 system-ui,sans-serif;color:#fff;background:#5c1620;position:fixed;inset:0 0 auto;z-index:1000;' +
  'pointer-events:auto;cursor:auto';

/** The failures that are the browser's, which a player must be told of. */
const ALWAYS_SHOWN = ['NO_WEBGL', 'NO_SIMD'];
/** How long a rejection is given to reach the window. */
const UNCAUGHT_WITHIN_MS = 5000;
/** How long a page is given to show that it has caught a rejection. */
const REACTION_MS = 500;

/** Hears why a world has stopped. */
export type ErrorHandler = (error: ShoalError) => void;

/** Says what went wrong where the player can see it. */
export function showNotice(parent: HTMLElement, error: Error): HTMLElement {
  const notice = Object.assign(document.createElement('p'), { textContent: error.message, role: 'alert' });
  notice.style.cssText = NOTICE_STYLE;
  // A parent that is dragged would capture the pointer, and take the click from the notice's buttons.
  notice.onpointerdown = (event) => event.stopPropagation();
  return parent.appendChild(notice);
}

/** For each parent, what withdraws the notice of its last failed start, whether that is shown yet or not. */
const failedStarts = new WeakMap<HTMLElement, AbortController>();

/** Another try in the same place shows that the page has dealt with the last. */
export function forgetFailedStart(parent: HTMLElement): void {
  failedStarts.get(parent)?.abort();
}

/** A game that did not start leaves a blank page, so the reason is shown unless the caller catches it. */
export function showFailedStart(parent: HTMLElement, error: unknown): void {
  if (!(error instanceof ShoalError)) return;
  const withdrawal = new AbortController();
  failedStarts.set(parent, withdrawal);
  let notice: HTMLElement | undefined;
  withdrawal.signal.onabort = () => notice?.remove();
  const show = (): void => void (withdrawal.signal.aborted || (notice ??= showNotice(parent, error)));
  if (ALWAYS_SHOWN.includes(error.code)) return show();

  const signal = AbortSignal.timeout(UNCAUGHT_WITHIN_MS);
  addEventListener('unhandledrejection', (event) => event.reason === error && show(), { signal });
  // A top-level `await` that rejects is reported as an error. But WebKit reports it to nobody, so there a page that
  // does nothing is taken not to have caught it.
  addEventListener('error', (event) => event.error === error && show(), { signal });
  if (navigator.vendor.startsWith('Apple')) unlessPageChanges(show);
}

function unlessPageChanges(work: () => void): void {
  const timer = setTimeout(work, REACTION_MS);
  const observer = new MutationObserver(() => clearTimeout(timer));
  observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  setTimeout(() => observer.disconnect(), REACTION_MS);
}

export class Failures {
  private readonly handlers = new Set<ErrorHandler>();
  private notice: HTMLElement | undefined;

  constructor(private readonly parent: HTMLElement) {}

  /** Returns a function that removes the handler. */
  listen(handler: ErrorHandler): () => void {
    if (typeof handler !== 'function') refuse('the handler for onError', 'a function', handler);
    this.handlers.add(handler);
    return () => void this.handlers.delete(handler);
  }

  report(error: ShoalError): void {
    if (this.handlers.size > 0) return callEach(this.handlers, error);
    console.error(error);
    this.notice = showNotice(this.parent, error);
  }

  dispose(): void {
    this.notice?.remove();
  }
}
