// A side-scrolling shooter for one to four players. This module and rules/ run in workers and on the server, so they
// use neither the DOM nor pixi; main.ts is the page.
import { defineGame, Disconnected, Joined, Left, PlayerInput, Reconnected, scripts } from 'shoal-engine';
import { PICTURES } from './pictures.ts';
import { spawnCamera, tremble, Tremor } from './rules/camera.ts';
import { combatSystems } from './rules/combat.ts';
import { fishSystems, Threats } from './rules/fish.ts';
import { spit, Spitter } from './rules/foes.ts';
import { collect, Gift } from './rules/gifts.ts';
import { showHud, Shown, spawnHud } from './rules/hud.ts';
import { Fight, leviathanSystems, Turret } from './rules/leviathan.ts';
import {
  Afford,
  Clock,
  Match,
  MAX_SWARM,
  Noise,
  Pause,
  Proceed,
  Restart,
  Roster,
  Setting,
  type Options,
} from './rules/match.ts';
import { refereeSystems } from './rules/referee.ts';
import { Waves } from './rules/script.ts';
import { HEIGHT, leave, spawnSea, spawnSnow, WIDTH } from './rules/sea.ts';
import { launch, Pilot, shipSystems, spawnPilot } from './rules/ship.ts';
import { fullSeaFor, Hub, shoalSystems, Streams } from './rules/shoals.ts';
import { fade } from './rules/sparks.ts';
import { spawnTitle, spell } from './rules/title.ts';

/** Room for a full sea, and for the sparks of the fish that burst in one tick, whose rows are not free until the next. */
export const capacityFor = (swarm: number): number => Math.ceil(1.15 * fullSeaFor(swarm));
export const CAPACITY = capacityFor(MAX_SWARM);
/** No event comes once for each fish, which the default has room for. */
export const MAX_EVENTS = 16_384;
/** Enough for the largest swarm. Each further thread would only reserve memory. */
export const MAX_THREADS = 8;

/** Every fish is sent to every client, so online the network sets the limit rather than the machine. */
const ONLINE_SWARM = 600;
export const ONLINE_CAPACITY = 20_000;

export default defineGame<Options>({
  bounds: { minX: 0, minY: 0, maxX: WIDTH, maxY: HEIGHT },
  frames: PICTURES,
  buttons: ['fire', 'pulse', 'pause'],
  plugins: [scripts(Waves, Fight)],
  systems: [
    ...refereeSystems,
    ...shipSystems,
    ...leviathanSystems,
    spit,
    ...shoalSystems,
    spell,
    ...fishSystems,
    collect,
    ...combatSystems,
    fade,
    leave,
    tremble,
    showHud,
  ],
  components: [Gift, Hub, Shown, Spitter, Turret],
  resources: [Clock, Roster, Setting, Streams, Threats, Tremor],
  events: [Afford, Pause, Restart],
  replicate: {
    components: [Pilot],
    resources: [Match],
    events: [Noise, Joined, Disconnected, Reconnected, Left],
    clientEvents: [Proceed],
  },

  setup(world, { online = false, players = online ? 0 : 1, ...chosen }) {
    const setting = Object.assign(world.resource(Setting), online && { online: 1, swarm: ONLINE_SWARM }, chosen);
    setting.swarm = Math.min(setting.swarm, setting.maxSwarm);
    spawnCamera(world);
    spawnSea(world);
    if (!online) spawnSnow(world);
    spawnHud(world);
    spawnTitle(world);
    for (let seat = 0; seat < players; seat++) launch(world, spawnPilot(world, seat, PlayerInput({ slot: seat })));
  },
});
