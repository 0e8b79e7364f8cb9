// Clash: two armies fight for a ring of stones. The same module runs against the computer and in lockstep.
import { agents, clips, defineGame, Disconnected, flashes, minimaps, Reconnected } from 'shoal-engine';
import { targeting, ySorting } from 'shoal-engine';
import { fx, looks, marks } from './effects.ts';
import { FRAMES } from './pictures.ts';
import { army, Battle, COMPUTER, fog, GiveUp, map, MAX_SIZE, Order, Ready, SIDES } from './rules/battle.ts';
import { fall, fight, fly } from './rules/combat.ts';
import { obey, think } from './rules/commands.ts';
import { judge, seat, showTitle } from './rules/referee.ts';

export interface Options {
  /** Whether the commanders come as clients. Otherwise the page commands the first side. */
  online?: boolean;
  /** The most soldiers that a side may have. */
  maxSize?: number;
}

/**
 * Besides the soldiers there are arrows, trees and the minimap's patches. No event comes once for each soldier, and
 * nothing makes contacts.
 */
export const limitsFor = (maxSize: number): { capacity: number; maxEvents: number; maxContacts: number } => ({
  capacity: Math.round(2.6 * maxSize) + 3600,
  maxEvents: 1024,
  maxContacts: 1024,
});

export default defineGame<Options>({
  plugins: [map, agents, army, targeting, fog, clips, looks, marks, fx, flashes, ySorting, minimaps],
  frames: FRAMES,
  components: SIDES,
  resources: [Battle],
  events: [Disconnected, Reconnected],
  replicate: { lockstep: true, clientEvents: [Ready, Order, GiveUp] },
  systems: [seat, obey, think, fight, fly, fall, judge],
  setup(world, { online = false, maxSize = MAX_SIZE } = {}) {
    const battle = Object.assign(world.resource(Battle), { online: Number(online), maxSize });
    battle.commanders.set([online ? COMPUTER : 0, COMPUTER]);
    showTitle(world);
  },
});
