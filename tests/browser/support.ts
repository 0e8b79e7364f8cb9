// The puppet page for a test file.
import { useBrowser } from '../support/browser.ts';

const PUPPET = new URL('./fixtures/puppet.html', import.meta.url);
const ROOT = new URL('../..', import.meta.url);

/** A window that spares the software rasteriser. */
export const SMALL = { viewport: { width: 160, height: 120 } };

/** Returns a function that opens the page, or another to bundle in its place, with the options of `open`. */
export function usePuppet(html = PUPPET) {
  const path = html.href.slice(ROOT.href.length - 1);
  const { open, browser, origin } = useBrowser({ bundle: [path] });
  // The two members are for a file whose tests share one page.
  return Object.assign((options = {}) => open(path, options), { browser, address: () => origin() + path });
}
