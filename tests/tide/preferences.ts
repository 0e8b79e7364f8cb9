import type { Page } from 'playwright-core';

/** With no horde chosen, a fast machine reloads the title for a large one, at a moment that no test can foresee. */
export const withHordeChosen = (page: Page) =>
  page.addInitScript(`localStorage['tide.preferences'] ??= '{"horde":25000}'`);
