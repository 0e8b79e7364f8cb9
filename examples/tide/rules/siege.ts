// What all the rules share: the island, the state of the siege, and what the page and the world say to each other.
import { arrayField, defineComponent, defineEvent, defineResource, entityField, intField } from 'shoal-engine';
import { navigation, senderField, tilemap, type Entity, type World } from 'shoal-engine';

export const SECOND = 60;
export const CELL = 64;
export const MAX_KEEPERS = 4;
export const KING_RADIUS = 56;
/** Collision layers. The lighthouse is a rock, and keepers step over their own buildings. */
export const [ROCK, BUILDING, CRAB, KEEPER, BOLT] = [1, 2, 4, 8, 16];

export const map = tilemap({ maxWidth: 256, maxHeight: 256, maxLayers: 4, layer: ROCK });
/** Field 0 leads the small crabs to the lighthouse, and field 1 the kings, who need wider gaps. */
export const paths = navigation(map, { fields: 2, clearance: [0, KING_RADIUS] });
/** What a cell costs a crab. They go around a wall if that is less than 30 cells further, and otherwise through it. */
export const COST = { land: 1, water: 2, building: 30 };

/** How many crabs the last night can have. A smaller horde has larger crabs, so it is about as hard to stop. */
export const HORDES = [10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000];
/** The rules' numbers are those of this horde. */
export const USUAL_HORDE = 100_000;

export const limitsFor = (horde: number): Record<'capacity' | 'maxContacts' | 'maxEvents', number> => ({
  // Besides the crabs there are boulders, buildings, shots and pearls, and the rows of those that have just died.
  capacity: Math.round(1.05 * horde) + 8000,
  // Crabs make no contacts with each other, but in a night that version 1 saved each has a few.
  maxContacts: 100_000 + 4 * Math.min(horde, USUAL_HORDE),
  maxEvents: 8192,
});

const rooms = new WeakMap<object, number>();

/** The largest horde that a world, or a page's app, has room for. That never changes, so it is worked out once. */
export function roomIn(world: Pick<World, 'stats'>): number {
  const fits = (horde: number): boolean => limitsFor(horde).capacity <= world.stats().capacity;
  if (!rooms.has(world)) rooms.set(world, HORDES.findLast(fits) ?? HORDES[0]);
  return rooms.get(world)!;
}

export const Phase = { title: 0, day: 1, night: 2, dawn: 3, won: 4, lost: 5 };

export const Siege = defineResource('Siege', {
  phase: intField(Phase.title),
  /** The night that is on, or else the next. It counts from 0. */
  night: intField(),
  ticksLeft: intField(),
  isPaused: intField(),
  /** The seat that has paused the game, or −1. */
  pausedBy: intField(-1),
  horde: intField(USUAL_HORDE),
  living: intField(),
  slain: intField(),
  pearls: intField(60),
  lighthouse: entityField(),
  /** The lighthouse's health, from 1 to 0. */
  light: 1,
  /** By seat. */
  keepers: arrayField(Uint32Array, MAX_KEEPERS),
  /** How often each upgrade has been taken, and the three that this dawn offers. */
  ranks: arrayField(Int32Array, 8),
  offers: arrayField(Int32Array, 3),
});

/** A keeper's player. `titleCrabs` is how many crabs the page asks for behind the title, where it times them. */
export const Seat = defineComponent('Seat', { isAway: intField(), hasVoted: intField(), titleCrabs: intField(1000) });

export const keepersOf = (world: World): Entity[] =>
  ([...world.resource(Siege).keepers] as Entity[]).filter((keeper) => world.isAlive(keeper));

export const Health = defineComponent('Health', { points: 1, max: 1 });

/** A `when` for a system that runs in these phases alone. */
export const during =
  (...phases: number[]) =>
  (world: World): boolean =>
    phases.includes(world.resource(Siege).phase);

// From the page.
/** Starts the game, ends the day early, or starts again after the end. It counts only in the phase that it names. */
export const Proceed = defineEvent('Proceed', { from: intField() });
export const Choose = defineEvent('Choose', { offer: intField() });
export const Resize = defineEvent('Resize', { horde: intField() });
export const Pause = defineEvent('Pause', { paused: intField(), client: senderField() });
export const Restart = defineEvent('Restart', { client: senderField() });
export const Rehearse = defineEvent('Rehearse', { crabs: intField(), client: senderField() });
/** `tool` is an index into `TOOLS`, and `x` and `y` are a cell. */
export const Build = defineEvent('Build', { tool: intField(), x: intField(), y: intField(), client: senderField() });
export const REQUESTS = [Proceed, Choose, Resize, Pause, Restart, Rehearse, Build];

/** Only a game alone sends this, after it has loaded an autosave: the day starts its clock again. */
export const Wake = defineEvent('Wake');

// To the page, for its notices, sounds and effects.
export const Upgraded = defineEvent('Upgraded', { upgrade: intField() });
const at = { x: 0, y: 0 };
export const Heard = {
  shot: defineEvent('Shot', at),
  crack: defineEvent('Cracked', at),
  thump: defineEvent('Thumped', at),
  blast: defineEvent('Blasted', at),
  horn: defineEvent('Sounded', at),
  pearl: defineEvent('Gathered', at),
  build: defineEvent('Built', at),
  refusal: defineEvent('Refused', { ...at, client: intField(), price: intField() }),
  crumble: defineEvent('Crumbled', at),
  roar: defineEvent('Roared'),
  alarm: defineEvent('Alarmed'),
  repair: defineEvent('Repaired', at),
};
