// Picks the horde for this device. The title's crabs run the same systems as a night's, so their time, scaled up, says
// how many fit in a tick. They start few and grow in steps, so that a slow device is never swamped.
import type { App } from 'shoal-engine/browser';
import { HORDES, Phase, Rehearse, Resize, roomIn, Siege, USUAL_HORDE } from '../rules/siege.ts';
import { toast } from './dom.ts';
import { recall, remember } from './preferences.ts';

/** Of the 16.7 ms that a tick may take. The title's fixed costs are scaled up too, which leaves a margin. */
const BUDGET_MS = 15;
const SAMPLES = 10;
/** How many crabs are timed first and at most, and how many then stay behind the title. */
const [FIRST_TITLE_CRABS, MAX_TITLE_CRABS] = [2000, 128_000];
const BACKDROP = 10_000;

const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** The first ticks run before the code is optimised, so a quick one is the more typical. */
async function typicalMs(app: App, everyMs: number): Promise<number> {
  const times: number[] = [];
  while (times.push(app.stats().tickMs + app.stats().packMs) < SAMPLES) await wait(everyMs);
  return times.sort((a, b) => a - b)[SAMPLES / 5];
}

const largestWithin = (crabs: number): number => HORDES.findLast((horde) => horde <= crabs) ?? HORDES[0];

/** A million crabs reserve over 2 GB, so the page starts with room for fewer, and reloads on the title to get more. */
export function canMakeRoom(app: App, horde: number): boolean {
  return !app.connection && app.resource(Siege).phase === Phase.title && horde > (recall('room') ?? USUAL_HORDE);
}

export function askForHorde(app: App, horde: number): void {
  if (canMakeRoom(app, horde) && remember('room', horde)) location.reload();
  else app.send(Resize({ horde: Math.min(horde, roomIn(app)) }));
}

export function showBackdrop(app: App, suits: number): void {
  app.send(Rehearse({ crabs: Math.min(BACKDROP, suits / 5) }));
}

/** Resolves to nothing if the title ends first. */
export async function affordableHorde(app: App): Promise<number | undefined> {
  const siege = app.resource(Siege);
  for (let crabs = FIRST_TITLE_CRABS; ; crabs *= 4) {
    app.send(Rehearse({ crabs }));
    // In co-op a slower device may hold the number down, and then that one decides anyway.
    for (let tries = 0; siege.living < Math.min(crabs, roomIn(app)) && tries < 30; tries++) await wait(50);
    const ms = await typicalMs(app, 30);
    if (siege.phase !== Phase.title) return undefined;
    if (ms > BUDGET_MS / 6 || crabs >= Math.min(MAX_TITLE_CRABS, roomIn(app)))
      return largestWithin((siege.living * BUDGET_MS) / ms);
  }
}

/** In co-op a device that falls behind would be dropped, so it asks for a smaller horde first. */
export async function keepPace(app: App): Promise<void> {
  while (app.connection && app.connection.state !== 'alone') {
    const ms = await typicalMs(app, 200);
    const { phase, horde } = app.resource(Siege);
    if (phase !== Phase.night || ms < BUDGET_MS || horde === HORDES[0]) continue;
    app.send(Resize({ horde: largestWithin(horde - 1) }));
    toast('This device cannot keep up, so the crabs are now fewer and larger.');
  }
}
