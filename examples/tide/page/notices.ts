// Short messages about what has just happened, in the fight and among the keepers.
import type { App } from 'shoal-engine/browser';
import { announcePlayers } from '../../online/words.ts';
import { Heard, Siege, Upgraded } from '../rules/siege.ts';
import { UPGRADES } from '../rules/upgrades.ts';
import { toast } from './dom.ts';

export function showNotices(app: App): void {
  announcePlayers(app, toast);
  app.on(Heard.roar, () => toast('A king crab rises from the sea!'));
  app.on(Heard.alarm, () => toast('They are at the lighthouse!'));
  app.on(Upgraded, ({ upgrade }) => toast(`${UPGRADES[upgrade].name}: ${UPGRADES[upgrade].text}`));
  app.on(Heard.refusal, ({ client, price }) => {
    if (client !== app.client) return;
    toast(price > app.resource(Siege).pearls ? `That takes ${price} pearls.` : 'Build on dry, open ground.');
  });
}
