// The clock of the siege: five days and nights, and how it ends.
import { defineSerialSystem, type World } from 'shoal-engine';
import { mendBuildings } from './buildings.ts';
import { thinOut } from './crabs.ts';
import { seatOf, setSeat } from './seats.ts';
import { Choose, Pause, Proceed, Rehearse, Resize, Restart, Upgraded, Wake } from './siege.ts';
import { during, Health, HORDES, keepersOf, Phase, roomIn, Seat, SECOND, Siege } from './siege.ts';
import { NIGHTS } from './tides.ts';
import { dealOffers } from './upgrades.ts';

/** Alone, dawn waits. With others, the first card is taken when this time is up. */
const DAWN_SECONDS = 45;
/** For each night that the keepers have seen out. */
const WAGE = 40;

function enter(world: World, phase: number, seconds = 0): void {
  Object.assign(world.resource(Siege), { phase, ticksLeft: seconds * SECOND });
}

function endNight(world: World): void {
  const siege = world.resource(Siege);
  if (siege.night === NIGHTS.length - 1) return enter(world, Phase.won);
  siege.pearls += WAGE * ++siege.night;
  dealOffers(world);
  enter(world, Phase.dawn, keepersOf(world).length > 1 ? DAWN_SECONDS : 0);
}

export const keepTime = defineSerialSystem({
  name: 'keepTime',
  run(world) {
    const siege = world.resource(Siege);
    const { phase, offers, ranks } = siege;
    const { daySeconds, seconds } = NIGHTS[siege.night];
    const isAsked = world.events(Proceed).from.includes(phase);
    const isTime = siege.ticksLeft > 0 && --siege.ticksLeft === 0;
    const { points, max } = world.get(siege.lighthouse, Health);
    siege.light = Math.max(points / max, 0);

    if (phase === Phase.title && isAsked) enter(world, Phase.day, daySeconds);
    else if (phase === Phase.day && (isAsked || isTime)) enter(world, Phase.night, seconds);
    else if (phase === Phase.night && siege.light === 0) enter(world, Phase.lost);
    else if (phase === Phase.night && isTime) endNight(world);
    else if (phase === Phase.dawn) {
      const offer = world.events(Choose).offer.find((index) => index in offers);
      if (offer === undefined && !isTime) return;
      ranks[offers[offer ?? 0]]++;
      world.emit(Upgraded({ upgrade: offers[offer ?? 0] }));
      mendBuildings(world);
      enter(world, Phase.day, daySeconds);
    }
  },
});

function resize(world: World, horde: number): void {
  const siege = world.resource(Siege);
  if (!HORDES.includes(horde) || horde > roomIn(world)) return;
  if (siege.phase === Phase.night) {
    if (horde >= siege.horde) return;
    thinOut(world, horde / siege.horde);
  }
  siege.horde = horde;
}

export const obeyMenus = defineSerialSystem({
  name: 'obeyMenus',
  whilePaused: true,
  run(world) {
    const siege = world.resource(Siege);
    const [pauses, rehearsals] = [world.events(Pause), world.events(Rehearse)];
    pauses.paused.forEach((paused, i) => {
      world.paused = paused !== 0;
      siege.pausedBy = paused ? seatOf(world, pauses.client[i]) : -1;
      for (const keeper of keepersOf(world)) world.set(keeper, Seat, { hasVoted: 0 });
    });
    siege.isPaused = Number(world.paused);
    rehearsals.crabs.forEach((titleCrabs, i) => setSeat(world, rehearsals.client[i], { titleCrabs }));
    for (const horde of world.events(Resize).horde) resize(world, horde);
    // A saved game may come from a world with more room.
    siege.horde = Math.min(siege.horde, roomIn(world));
    if (world.events(Wake).count > 0 && siege.phase === Phase.day)
      enter(world, Phase.day, NIGHTS[siege.night].daySeconds);

    // A siege that is still on ends only with the last keeper's vote, and never because a keeper has dropped or left.
    for (const client of world.events(Restart).client) {
      setSeat(world, client, { hasVoted: 1 });
      const isAgreed = keepersOf(world).every((keeper) => world.get(keeper, Seat).hasVoted);
      if (isAgreed || during(Phase.won, Phase.lost)(world)) return world.reset();
    }
  },
});
