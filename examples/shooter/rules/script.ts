// The level: a list of cues, each a second and what happens then.
import { defineSerialSystem, Pattern, Transform, Velocity, type Prefab, type World } from 'shoal-engine';
import { Angler, Dart, Jelly, Manta, nearestCraft, Urchin } from './foes.ts';
import { GiftKind, spawnGift } from './gifts.ts';
import { spawnLeviathan } from './leviathan.ts';
import { Clock, isPlaying, Match, Setting } from './match.ts';
import { SECOND, WIDTH } from './sea.ts';
import { Pilot } from './ship.ts';
import { Hub, Streams } from './shoals.ts';

type Action = (world: World) => void;

export const CHAPTERS = ['The reef', 'The shoal', 'The hunters', 'The whirl', 'The leviathan'];

const ENTRY_X = WIDTH + 120;

const chapter =
  (index: number): Action =>
  (world) =>
    (world.resource(Match).chapter = index);

/** Nose to tail, each `slope` lower than the last. */
const file =
  (Foe: Prefab, count: number, y: number, slope = 0): Action =>
  (world) => {
    for (let i = 0; i < count; i++) world.spawn(Foe(Transform({ x: ENTRY_X + 170 * i, y: y + slope * i })));
  };

const wedge =
  (Foe: Prefab, count: number, y: number): Action =>
  (world) => {
    for (let i = (1 - count) / 2; i < count / 2; i++) {
      world.spawn(Foe(Transform({ x: ENTRY_X + 130 * Math.abs(i), y: y + 85 * i })));
    }
  };

/** Patterns begin where they are spawned, so a snake is a file whose members start further along their wave. */
const snake =
  (count: number, y: number): Action =>
  (world) => {
    for (let i = 0; i < count; i++) {
      const wave = Pattern.sine({ speed: 280, amplitude: 150, frequency: 0.35, phase: -1.02 * i });
      world.spawn(Jelly(Transform({ x: ENTRY_X + 130 * i, y }), wave));
    }
  };

const hunters =
  (...heights: number[]): Action =>
  (world) => {
    for (const y of heights) {
      const angler = world.spawn(Angler(Transform({ x: ENTRY_X, y })));
      world.add(angler, Pattern.follow({ speed: 250, target: nearestCraft(world, angler) }));
    }
  };

/** One for each player. */
const gift =
  (kind: number, y: number): Action =>
  (world) => {
    world.query({ all: [Pilot] }).forEach((_, i) => spawnGift(world, kind, 140 + ((y - 140 + 200 * i) % 800)));
  };

const streams =
  (flow: number): Action =>
  (world) =>
    (world.resource(Streams).flow = flow);

const ball =
  (y: number): Action =>
  (world) => {
    const hub = Hub({ wanted: Math.round(0.55 * world.resource(Setting).swarm) });
    world.spawn(Urchin(Transform({ x: WIDTH + 720, y }), Velocity({ x: -190 }), hub));
  };

const CUES: [second: number, ...Action[]][] = [
  [0, chapter(0)],
  [1, file(Dart, 5, 660)],
  [2, snake(7, 380), gift(GiftKind.drone, 600)],
  [5, wedge(Dart, 7, 560)],
  [7, snake(7, 720), file(Manta, 2, 300)],
  [11, chapter(1), streams(1), gift(GiftKind.drone, 420)],
  [17, snake(6, 540)],
  [20, gift(GiftKind.pulse, 700), file(Manta, 3, 360)],
  [24, wedge(Dart, 5, 300), wedge(Dart, 5, 780)],
  [27, streams(0), gift(GiftKind.repair, 540)],
  [31, chapter(2), hunters(200, 880)],
  [33, file(Manta, 3, 300), file(Manta, 3, 760), gift(GiftKind.drone, 540)],
  [37, file(Urchin, 2, 300, 460), file(Dart, 8, 180, 100)],
  [40, hunters(100, 540, 980), file(Dart, 8, 900, -100)],
  [43, snake(8, 300), snake(8, 760), gift(GiftKind.pulse, 500)],
  [46, chapter(3), ball(440)],
  [51, ball(640), gift(GiftKind.drone, 300)],
  [56, ball(480), hunters(150, 930)],
  [61, wedge(Dart, 9, 540), gift(GiftKind.repair, 640)],
  [67, chapter(4), spawnLeviathan, streams(0.6), gift(GiftKind.pulse, 400)],
  [82, gift(GiftKind.drone, 540)],
  [95, gift(GiftKind.repair, 400), hunters(100, 980)],
  [110, gift(GiftKind.drone, 640), gift(GiftKind.pulse, 300)],
];

export const direct = defineSerialSystem({
  name: 'direct',
  when: isPlaying,
  run(world) {
    const now = world.resource(Clock).script++;
    for (const [second, ...actions] of CUES) if (second * SECOND === now) actions.forEach((act) => act(world));
  },
});
