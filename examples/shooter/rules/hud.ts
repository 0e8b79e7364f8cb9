// The HUD is sprites in screen space, so that it reaches clients, replays and saved games like anything else.
// Each widget is its parts, and a function from the state of the match to how it looks now.
import {
  Animation,
  defineComponent,
  defineSerialSystem,
  intField,
  Replicated,
  ScreenTransform,
  Sprite,
  type Part,
  type World,
} from 'shoal-engine';
import { SEAT_TINTS } from '../pictures.ts';
import { die, Health } from './combat.ts';
import { MAX_PULSES } from './gifts.ts';
import { Match, Phase } from './match.ts';
import { FULL_HULL, Pilot } from './ship.ts';

interface Readings {
  score: number;
  lives: number;
  boss: number;
  /** By seat, with gaps for the empty ones. `hull` is from 0 to 1. */
  seats: ({ hull: number; pulses: number } | undefined)[];
}

interface Widget {
  parts: Part[];
  look(readings: Readings): { alpha: number; cell?: number; scaleX?: number };
}

export const Shown = defineComponent('Shown', { widget: intField() });

const times = (count: number, make: (i: number) => Widget): Widget[] =>
  Array.from({ length: count }, (_, i) => make(i));

const digit = (place: Part, cell: (readings: Readings) => number, tint = 0xffffff): Widget => ({
  parts: [place, Sprite({ frame: 'digit', tint }), Animation({ fps: 0 })],
  look: (readings) => ({ alpha: 1, cell: Math.floor(cell(readings)) % 10 }),
});

/** A trough and what fills it. With no level, both are hidden. */
function gauge(place: Part, width: number, tint: number, level: (readings: Readings) => number | undefined): Widget[] {
  const parts = [place, Sprite({ frame: 'bar', width, height: 10, anchorX: 0, tint })];
  return [
    { parts, look: (readings) => ({ alpha: level(readings) === undefined ? 0 : 0.2 }) },
    { parts, look: (readings) => ({ alpha: level(readings) ? 1 : 0, scaleX: level(readings) ?? 0 }) },
  ];
}

function seatWidgets(tint: number, seat: number): Widget[] {
  const y = 120 + 40 * seat;
  const pulses = times(MAX_PULSES, (i) => ({
    parts: [
      ScreenTransform({ x: 326 + 40 * i, y }),
      Sprite({ frame: 'gift', width: 52 }),
      Animation({ fps: 0, cell: 2 }),
    ],
    look: ({ seats }) => ({ alpha: (seats[seat]?.pulses ?? 0) > i ? 1 : 0 }),
  }));
  return [...gauge(ScreenTransform({ x: 44, y }), 244, tint, ({ seats }) => seats[seat]?.hull), ...pulses];
}

const PLACE_VALUES = [1e6, 1e5, 1e4, 1e3, 100, 10, 1];

const WIDGETS: Widget[] = [
  ...PLACE_VALUES.map((value, i) => digit(ScreenTransform({ x: 58 + 36 * i, y: 62 }), ({ score }) => score / value)),
  { parts: [ScreenTransform({ x: 356, y: 62 }), Sprite({ frame: 'ship', width: 84 })], look: () => ({ alpha: 1 }) },
  digit(ScreenTransform({ x: 422, y: 62 }), ({ lives }) => (lives < 10 ? lives : lives / 10), SEAT_TINTS[0]),
  {
    ...digit(ScreenTransform({ x: 454, y: 62 }), () => 0, SEAT_TINTS[0]),
    look: ({ lives }) => ({ alpha: lives < 10 ? 0 : 1, cell: lives % 10 }),
  },
  ...SEAT_TINTS.flatMap(seatWidgets),
  ...gauge(ScreenTransform({ anchor: 'top', x: -350, y: 62 }), 700, 0xff4f8b, ({ boss }) => boss || undefined),
];

export function spawnHud(world: World): void {
  WIDGETS.forEach(({ parts }, widget) => world.spawn(...parts, Sprite({ alpha: 0 }), Shown({ widget }), Replicated()));
}

function read(world: World): Readings {
  const { score, lives, boss } = world.resource(Match);
  const seats: Readings['seats'] = [];
  for (const row of world.query({ all: [Pilot] })) {
    const { seat, craft, pulses } = world.get(world.entityAt(row), Pilot);
    seats[seat] = { pulses, hull: world.isAlive(craft) ? world.get(craft, Health).points / FULL_HULL : 0 };
  }
  return { score, lives, boss, seats };
}

export const showHud = defineSerialSystem({
  name: 'showHud',
  after: [die],
  run(world) {
    const readings = read(world);
    const hidden = world.resource(Match).phase === Phase.title;
    for (const row of world.query({ all: [Shown] })) {
      const entity = world.entityAt(row);
      const { alpha, cell, scaleX = 1 } = WIDGETS[world.columns(Shown).widget[row]].look(readings);
      world.set(entity, Sprite, { alpha: hidden ? 0 : alpha });
      world.set(entity, ScreenTransform, { scaleX });
      if (cell !== undefined) world.set(entity, Animation, { cell });
    }
  },
});
