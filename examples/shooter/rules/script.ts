// The level: a script with a label for each chapter.
import { defineSerialScript, Pattern, Transform, Velocity, type Prefab, type ScriptStep } from 'shoal-engine';
import { Angler, Dart, Jelly, Manta, nearestCraft, Urchin } from './foes.ts';
import { GiftKind, spawnGift } from './gifts.ts';
import { spawnLeviathan } from './leviathan.ts';
import { isPlaying, Match, Setting } from './match.ts';
import { WIDTH } from './sea.ts';
import { Pilot } from './ship.ts';
import { Hub, Streams } from './shoals.ts';

export const CHAPTERS = ['The reef', 'The shoal', 'The hunters', 'The whirl', 'The leviathan'] as const;

const ENTRY_X = WIDTH + 120;

export const Waves = defineSerialScript({
  name: 'Waves',
  when: isPlaying,
  steps({ repeat, run, wait }) {
    const chapter = (index: number): ScriptStep =>
      run('chapter', (_, world) => (world.resource(Match).chapter = index));
    const streams = (flow: number): ScriptStep => run('streams', (_, world) => (world.resource(Streams).flow = flow));
    const times = (count: number, ...step: Parameters<typeof run>): ScriptStep => repeat(count, [run(...step)]);

    /** Nose to tail, each `slope` lower than the last. */
    const file = (Foe: Prefab, count: number, y: number, slope = 0): ScriptStep =>
      times(count, 'file', (_, world, i) => world.spawn(Foe(Transform({ x: ENTRY_X + 170 * i, y: y + slope * i }))));
    const wedge = (Foe: Prefab, count: number, y: number): ScriptStep =>
      times(count, 'wedge', (_, world, i) => {
        const place = i - (count - 1) / 2;
        world.spawn(Foe(Transform({ x: ENTRY_X + 130 * Math.abs(place), y: y + 85 * place })));
      });
    /** Patterns begin where they are spawned, so a snake is a file whose members start further along their wave. */
    const snake = (count: number, y: number): ScriptStep =>
      times(count, 'snake', (_, world, i) => {
        const wave = Pattern.sine({ speed: 280, amplitude: 150, frequency: 0.35, phase: -1.02 * i });
        world.spawn(Jelly(Transform({ x: ENTRY_X + 130 * i, y }), wave));
      });
    const hunters = (...heights: number[]): ScriptStep =>
      times(heights.length, 'hunter', (_, world, i) => {
        const angler = world.spawn(Angler(Transform({ x: ENTRY_X, y: heights[i] })));
        world.add(angler, Pattern.follow({ speed: 250, target: nearestCraft(world, angler) }));
      });
    /** One for each player. */
    const gift = (kind: keyof typeof GiftKind, y: number): ScriptStep =>
      run(kind, (_, world) => {
        for (const i of world.query({ all: [Pilot] }).keys())
          spawnGift(world, GiftKind[kind], 140 + ((y - 140 + 200 * i) % 800));
      });
    const ball = (y: number): ScriptStep =>
      run('ball', (_, world) => {
        const hub = Hub({ wanted: Math.round(0.55 * world.resource(Setting).swarm) });
        world.spawn(Urchin(Transform({ x: WIDTH + 720, y }), Velocity({ x: -190 }), hub));
      });

    return {
      'The reef': [
        [chapter(0), wait(1), file(Dart, 5, 660), wait(1), snake(7, 380), gift('drone', 600), wait(3)],
        [wedge(Dart, 7, 560), wait(2), snake(7, 720), file(Manta, 2, 300), wait(4)],
      ],
      'The shoal': [
        [chapter(1), streams(1), gift('drone', 420), wait(6), snake(6, 540), wait(3)],
        [gift('pulse', 700), file(Manta, 3, 360), wait(4), wedge(Dart, 5, 300), wedge(Dart, 5, 780), wait(3)],
        [streams(0), gift('repair', 540), wait(4)],
      ],
      'The hunters': [
        [chapter(2), hunters(200, 880), wait(2), file(Manta, 3, 300), file(Manta, 3, 760), gift('drone', 540), wait(4)],
        [file(Urchin, 2, 300, 460), file(Dart, 8, 180, 100), wait(3), hunters(100, 540, 980), file(Dart, 8, 900, -100)],
        [wait(3), snake(8, 300), snake(8, 760), gift('pulse', 500), wait(3)],
      ],
      'The whirl': [
        [chapter(3), ball(440), wait(5), ball(640), gift('drone', 300), wait(5), ball(480), hunters(150, 930), wait(5)],
        [wedge(Dart, 9, 540), gift('repair', 640), wait(6)],
      ],
      'The leviathan': [
        [chapter(4), run('leviathan', (_, world) => spawnLeviathan(world)), streams(0.6), gift('pulse', 400), wait(15)],
        [gift('drone', 540), wait(13), gift('repair', 400), hunters(100, 980), wait(15)],
        [gift('drone', 640), gift('pulse', 300)],
      ],
    };
  },
});
