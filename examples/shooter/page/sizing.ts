// Sizes the swarm to the machine. The title's fish run the same systems as a wave's, so their tick time, scaled up,
// says how many fit in a tick.
import type { App } from 'shoal-engine/browser';
import { Afford, Match, Phase } from '../rules/match.ts';
import { TITLE_FISH } from '../rules/title.ts';

/** Of the 16.7 ms that a tick may take. The rest is for sparks, and for a machine that gets warm. */
const BUDGET_MS = 11;
export const FEWEST = 4000;
const SAMPLE_EVERY_MS = 50;
const SAMPLES = 12;

/** Goes on measuring until the title ends, since the first ticks run before the code is optimised. */
export function sizeSwarm(app: App): void {
  const times: number[] = [];
  const timer = setInterval(() => {
    if (app.resource(Match).phase !== Phase.title) return clearInterval(timer);
    if (times.push(app.stats().tickMs) < SAMPLES) return;
    const typicalMs = times.splice(0).sort((a, b) => a - b)[SAMPLES / 3];
    const swarm = Math.round((TITLE_FISH * BUDGET_MS) / Math.max(typicalMs, 0.1));
    app.send(Afford({ swarm: Math.max(swarm, FEWEST) }));
  }, SAMPLE_EVERY_MS);
}
