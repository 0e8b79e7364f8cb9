// Tide: keepers hold a lighthouse against five nights of crabs. The same module runs alone and in lockstep.
import { agents, cameraEffects, defineGame, Disconnected, flashes, healthBars, labels } from 'shoal-engine';
import { lifetimes, lights, minimaps, Reconnected } from 'shoal-engine';
import type { Level } from 'shoal-engine/levels';
import { surfaces } from './art/ground.ts';
import { effects, marks } from './effects.ts';
import { PICTURES } from './pictures.ts';
import { Building, crumble, gnaw, LIGHTHOUSE, raise, repair } from './rules/buildings.ts';
import { burrow, turn } from './rules/crabs.ts';
import { explode, pierce, scorch } from './rules/damage.ts';
import { gather, PEARL, perish } from './rules/deaths.ts';
import { dressIsland } from './rules/island.ts';
import { BUTTONS, fight, spawnKeeper } from './rules/keepers.ts';
import { Lamp, setSun, Sky } from './rules/lighting.ts';
import { keepTime, obeyMenus } from './rules/nights.ts';
import { hangChart, seatClients } from './rules/seats.ts';
import { CELL, COST, Health, Heard, map, paths, REQUESTS, Seat, Siege, Upgraded, Wake } from './rules/siege.ts';
import { flood, foretell, Surf } from './rules/tides.ts';
import { fireHarpoons, fireMortars, sweepLenses } from './rules/towers.ts';
import { migrate, RENAMED } from './rules/versions.ts';

export interface Options {
  level: Level;
  /** Whether keepers come with clients. Otherwise there is one from the start. */
  online?: boolean;
}

const MAX_SIDE = 256 * CELL;

export default defineGame<Options>({
  version: 2,
  renamed: RENAMED,
  migrate,
  plugins: [
    map,
    paths,
    agents,
    effects,
    marks,
    surfaces,
    lights({ map }),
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
  components: [Building, Lamp, Seat, Surf],
  resources: [Siege, Sky],
  events: [...Object.values(Heard), Upgraded, Wake, Disconnected, Reconnected],
  replicate: { lockstep: true, clientEvents: REQUESTS },
  systems: [
    ...[seatClients, obeyMenus, keepTime, setSun],
    ...[flood, foretell, turn, burrow, perish, raise, repair, sweepLenses],
    ...[gather, fight, fireHarpoons, fireMortars, pierce, scorch, explode, gnaw, crumble],
  ],
  setup(world, { level, online = false }) {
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
    world.resource(Siege).lighthouse = lighthouse;
    dressIsland(world);
    hangChart(world);
    if (!online) spawnKeeper(world, 0);
  },
});
