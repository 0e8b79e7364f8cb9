// Short messages about what has just happened, in the fight and among the keepers.
import type { App } from 'shoal-engine/browser';
import { announcePlayers } from '../../online/words.ts';
import { SEAT_NAMES } from '../pictures.ts';
import { Heard, News, NEWS, Siege, Upgraded } from '../rules/siege.ts';
import { UPGRADES } from '../rules/upgrades.ts';
import { toast } from './dom.ts';

const WORDS: Record<(typeof NEWS)[number], string> = {
  paused: 'has paused the game.',
  resumed: 'has resumed the game.',
  voted: 'wants to start again. That takes every keeper.',
};

export function showNotices(app: App): void {
  announcePlayers(app, toast);
  app.on(Heard.roar, () => toast('A king crab rises from the sea!'));
  app.on(Heard.alarm, () => toast('They are at the lighthouse!'));
  app.on(Upgraded, ({ upgrade }) => toast(`${UPGRADES[upgrade].name}: ${UPGRADES[upgrade].text}`));
  app.on(Heard.refusal, ({ client, price }) => {
    if (client !== app.client) return;
    toast(price > app.resource(Siege).pearls ? `That takes ${price} pearls.` : 'Build on dry, open ground.');
  });
  app.on(News, ({ seat, what, client }) => {
    if (client !== app.client) toast(`The ${SEAT_NAMES[seat]} keeper ${WORDS[NEWS[what]]}`);
  });
}
