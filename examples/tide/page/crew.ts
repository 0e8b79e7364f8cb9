// In co-op the menus list the keepers: which one is yours, who is away, who has paused and who wants to start again.
import type { App } from 'shoal-engine/browser';
import { cssColour } from '../../art/brush.ts';
import { SEAT_NAMES, SEAT_TINTS } from '../pictures.ts';
import { Seat, Siege } from '../rules/siege.ts';
import { byId, show } from './dom.ts';

export async function showCrew(app: App): Promise<void> {
  const { entities, seat } = await app.read({ all: [Seat] }, { seat: Seat });
  const { keepers, pausedBy } = app.resource(Siege);
  [...byId('crew').querySelectorAll('li')].forEach((item, place) => {
    const i = entities.findIndex((entity) => entity === keepers[place]);
    const notes = [entities[i] === app.player && 'you', seat.isAway[i] && 'away', seat.hasVoted[i] && 'votes to end'];
    const text = i < 0 ? '' : [SEAT_NAMES[place], ...notes.filter(Boolean)].join(' · ');
    if (item.textContent !== text) item.textContent = text;
    item.style.color = cssColour(SEAT_TINTS[place]);
  });
  const byPartner = app.client > 0 && pausedBy >= 0 && keepers[pausedBy] !== app.player;
  show({ paused: byPartner ? `${SEAT_NAMES[pausedBy]} has paused` : 'Paused' });
}
