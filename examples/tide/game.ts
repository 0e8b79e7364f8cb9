// Tide: keepers hold a lighthouse against five nights of crabs. The same module runs alone and in lockstep.
import { cameraEffects, defineGame, flashes, healthBars, labels, lifetimes, minimaps } from 'shoal-engine';
import type { Level } from 'shoal-engine/levels';
import { effects } from './effects.ts';
import { PICTURES } from './pictures.ts';
import { Building, crumble, gnaw, LIGHTHOUSE } from './rules/buildings.ts';
import { burrow, turn } from './rules/crabs.ts';
import { explode, pierce, scorch } from './rules/damage.ts';
import { gather, PEARL, perish } from './rules/deaths.ts';
import { BUTTONS, fight, work } from './rules/keepers.ts';
import { lightLamps, setSun, Sky } from './rules/lighting.ts';
import { keepTime, obeyMenus } from './rules/nights.ts';
import { hangChart, seat, seatClients } from './rules/seats.ts';
import { CELL, COST, FULL_HORDE, Health, Heard, map, paths, REQUESTS, Siege } from './rules/siege.ts';
import { flood, foretell, Surf } from './rules/tides.ts';
import { fireHarpoons, fireMortars, sweepLenses } from './rules/towers.ts';

export interface Options {
  level: Level;
  /** Whether keepers come with clients. Otherwise there is one from the start. */
  online?: boolean;
  maxHorde?: number;
}

export const limitsFor = (maxHorde: number): { capacity: number; maxEvents: number } => ({
  // Besides the crabs there are buildings, shots and pearls, and the rows of those that have just died.
  capacity: Math.round(1.05 * maxHorde) + 6000,
  // No event comes once for each crab, which the default has room for.
  maxEvents: 8192,
});

const MAX_SIDE = 256 * CELL;

export default defineGame<Options>({
  plugins: [
    map,
    paths,
    effects,
    lifetimes,
    flashes,
    cameraEffects,
    minimaps,
    healthBars(Health, 'points'),
    labels({ maxGlyphs: 4000 }),
  ],
  bounds: { minX: 0, minY: 0, maxX: MAX_SIDE, maxY: MAX_SIDE },
  buttons: BUTTONS,
  frames: PICTURES,
  components: [Building, Surf],
  resources: [Siege, Sky],
  events: Object.values(Heard),
  replicate: { lockstep: true, clientEvents: REQUESTS },
  systems: [
    ...[obeyMenus, seatClients, keepTime, setSun, lightLamps],
    ...[flood, foretell, turn, burrow, perish, gather, work, sweepLenses],
    ...[fight, fireHarpoons, fireMortars, pierce, scorch, explode, gnaw, crumble],
  ],
  setup(world, { level, online = false, maxHorde = FULL_HORDE }) {
    const { spawned } = map.load(world, level, {
      smooth: true,
      walls: { type: 'rock' },
      costs: { type: 'water', cost: COST.water },
      objects: {
        lighthouse: LIGHTHOUSE(),
        pearl: PEARL,
        surf: ({ width, height, properties }) => Surf({ width, height, night: Number(properties.night ?? 1) - 1 }),
      },
    });
    const [, lighthouse] = [...spawned].find(([{ type }]) => type === 'lighthouse') ?? [];
    const hasSurf = world.query({ all: [Surf] }).some((row) => world.columns(Surf).night[row] <= 0);
    if (!lighthouse || !hasSurf)
      throw new Error('The island needs a "lighthouse" object, and a "surf" one for night 1.');
    Object.assign(world.resource(Siege), { lighthouse, maxHorde, horde: maxHorde });
    hangChart(world);
    if (!online) seat(world, 0);
  },
});
