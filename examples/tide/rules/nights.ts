// The clock of the siege: five days and nights, and how it ends.
import { defineSerialSystem, type World } from 'shoal-engine';
import { mendBuildings } from './buildings.ts';
import { Choose, Health, HORDES, Pause, Phase, Proceed, Resize, Restart, SECOND, Siege } from './siege.ts';
import { NIGHTS } from './tides.ts';
import { dealOffers } from './upgrades.ts';

const DAWN_SECONDS = 30;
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
  enter(world, Phase.dawn, DAWN_SECONDS);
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
      mendBuildings(world);
      enter(world, Phase.day, daySeconds);
    }
  },
});

export const obeyMenus = defineSerialSystem({
  name: 'obeyMenus',
  whilePaused: true,
  run(world) {
    const siege = world.resource(Siege);
    for (const paused of world.events(Pause).paused) world.paused = paused !== 0;
    siege.isPaused = Number(world.paused);
    for (const horde of world.events(Resize).horde) {
      if (HORDES.includes(horde) && horde <= siege.maxHorde && siege.phase !== Phase.night) siege.horde = horde;
    }
    if (world.events(Restart).count > 0) world.reset();
  },
});
