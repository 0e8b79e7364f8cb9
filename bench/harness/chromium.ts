// Runs part of a trial in a page of headless Chromium, which is cross-origin isolated and rasterises in software.
import type { JSHandle } from 'playwright-core';

const BLANK_PAGE = '/bench/chromium/blank.html';

/** Imports a module, by its path from the repository's root, into an empty page. `use` gets it and Chromium's version. */
export async function inChromium<Module>(
  path: string,
  use: (module: JSHandle<Module>, version: string) => Promise<void>,
): Promise<void> {
  // Loaded late, since every process that lists the trials imports this file.
  const [{ launchChromium }, { startDevServer }] = await Promise.all([
    import('../../scripts/chromium.ts'),
    import('../../scripts/dev-server.ts'),
  ]);
  const [browser, server] = await Promise.all([launchChromium(), startDevServer()]);
  try {
    const page = await browser.newPage();
    const uncaught = new Promise<never>((_, reject) => page.on('pageerror', reject));
    const work = async (): Promise<void> => {
      await page.goto(server.origin + BLANK_PAGE);
      await use((await page.evaluateHandle(`import(${JSON.stringify(path)})`)) as JSHandle<Module>, browser.version());
    };
    await Promise.race([work(), uncaught]);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}
