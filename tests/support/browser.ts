// Real pages in Chromium. A test file calls `useBrowser()` once, and opens pages of this repository by their path.
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium.ts';
import { NO_ISOLATION, startDevServer, type DevServer } from '../../scripts/dev-server.ts';
import { startBundleServer } from './bundle-server.ts';

/** An empty page, to `import()` modules into. */
export const BLANK_PAGE = '/tests/support/blank.html';

export interface PageOptions extends BrowserContextOptions {
  /** False serves the page without the isolation headers. */
  isolated?: boolean;
  /** Runs before the page loads. */
  prepare?: (page: Page) => Promise<unknown>;
}

export interface OpenPage {
  page: Page;
  /** Uncaught exceptions and `console.error`, so far. */
  errors: string[];
  /** Shoal's own warnings, so far. */
  warnings: string[];
}

/**
 * Starts Chromium and a server for this file's tests. With `bundle` it has only those paths, which load far sooner, and
 * an empty list suits a file with a server of its own. Otherwise it is vite, from which any module can be imported.
 */
export function useBrowser({ bundle }: { bundle?: string[] } = {}) {
  let server: DevServer;
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
    if (bundle?.length !== 0) server = await (bundle ? startBundleServer(bundle) : startDevServer());
  }, 600_000);
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  return {
    origin: () => server.origin,
    http: () => server.http,
    browser: () => browser,
    /** Opens a path or a whole URL in a page of 640 × 480, which is closed when the test ends. */
    async open(path = BLANK_PAGE, { isolated = true, prepare, ...options }: PageOptions = {}): Promise<OpenPage> {
      const context = await browser.newContext({ viewport: { width: 640, height: 480 }, ...options });
      onTestFinished(() => context.close());
      context.setDefaultTimeout(90_000);
      const opened = watch(await context.newPage());
      const url = new URL(path, server?.origin).href;
      if (!isolated) await context.setExtraHTTPHeaders({ [NO_ISOLATION]: '1' });
      await prepare?.(opened.page);
      await opened.page.goto(url);
      return opened;
    },
  };
}

function watch(page: Page): OpenPage {
  const opened: OpenPage = { page, errors: [], warnings: [] };
  page.on('pageerror', (error) => opened.errors.push(error.stack || error.message));
  page.on('console', (message) => {
    const text = message.text();
    if (message.type() === 'error' && !message.location().url.endsWith('/favicon.ico')) opened.errors.push(text);
    if (message.type() === 'warning' && text.startsWith('Shoal')) opened.warnings.push(text);
  });
  return opened;
}

/** A screenshot. Colours are 0xRRGGBB and positions are device pixels. */
export class Pixels {
  readonly width: number;
  readonly height: number;
  private readonly data: Uint8Array;

  constructor(png: Buffer) {
    ({ width: this.width, height: this.height, data: this.data } = PNG.sync.read(png));
  }

  at(x: number, y: number): number {
    const start = (Math.floor(y) * this.width + Math.floor(x)) * 4;
    return (this.data[start] << 16) | (this.data[start + 1] << 8) | this.data[start + 2];
  }

  /** How many pixels have this colour, or pass this test, and the box around them. `right` and `bottom` lie outside. */
  find(wanted: number | ((colour: number) => boolean)) {
    const matches = typeof wanted === 'number' ? (colour: number) => isNear(colour, wanted) : wanted;
    const found = { count: 0, left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) {
        if (!matches(this.at(x, y))) continue;
        found.count++;
        found.left = Math.min(found.left, x);
        found.top = Math.min(found.top, y);
        found.right = Math.max(found.right, x + 1);
        found.bottom = Math.max(found.bottom, y + 1);
      }
    }
    return found;
  }
}

/** Whether no channel differs by more than `tolerance`. */
export function isNear(colour: number, other: number, tolerance = 8): boolean {
  const gap = (shift: number) => Math.abs(((colour >> shift) & 255) - ((other >> shift) & 255));
  return gap(0) <= tolerance && gap(8) <= tolerance && gap(16) <= tolerance;
}

/** What the page shows once it has drawn two more frames. With `path`, it is also saved there. */
export async function pixelsOf(page: Page, path?: string): Promise<Pixels> {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  return new Pixels(await page.screenshot({ path }));
}
