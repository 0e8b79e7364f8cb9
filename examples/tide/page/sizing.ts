// Picks the horde for this device. The title's crabs run the same systems as a night's, so their time, scaled up, says
// how many fit in a tick.
import type { App } from 'shoal-engine/browser';
import { HORDES, Phase, Siege } from '../rules/siege.ts';
import { TITLE_CRABS } from '../rules/tides.ts';

/** Of the 16.7 ms that a tick may take. A fixed share of the title's time is scaled up too, which leaves a margin. */
const BUDGET_MS = 16;
const SAMPLE_EVERY_MS = 50;
const SAMPLES = 30;

/** Resolves to nothing if the title ends first. */
export async function affordableHorde(app: App): Promise<number | undefined> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    await new Promise((resolve) => setTimeout(resolve, SAMPLE_EVERY_MS));
    const { phase, living } = app.resource(Siege);
    if (phase !== Phase.title) return undefined;
    if (living >= TITLE_CRABS) times.push(app.stats().tickMs + app.stats().packMs);
  }
  // The first ticks run before the code is optimised, so a quick one is the more typical.
  const crabs = (TITLE_CRABS * BUDGET_MS) / times.sort((a, b) => a - b)[SAMPLES / 5];
  return HORDES.findLast((horde) => horde <= Math.min(crabs, app.resource(Siege).maxHorde)) ?? HORDES[0];
}
