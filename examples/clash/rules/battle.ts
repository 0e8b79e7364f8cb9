// What the rules share: the plugins, the three kinds of soldier, and the state of the battle.
import { arrayField, defineComponent, defineEvent, defineResource, entityField, entityListField } from 'shoal-engine';
import { intField, orders, senderField, tilemap, vision } from 'shoal-engine';

/** The armies on offer, in soldiers a side. */
const SIZES = [1000, 4000, 10_000, 25_000];
export const MIN_SIZE = 100;
export const MAX_SIZE = SIZES.at(-1)!;
export const sizesUpTo = (most: number): number[] => [...SIZES.filter((size) => size < most), most];
export const TEAMS = [0, 1];
export const CELL = 32;
export const SIGHT = 480;

export const map = tilemap({ maxWidth: 256, maxHeight: 168, maxLayers: 1 });
export const army = orders(map);
export const fog = vision(map, { walls: true, tint: 0x0c1626, exploredAlpha: 0.42, unexploredAlpha: 0.68 });

export const [PIKE, BOW, HORSE] = [0, 1, 2];
/**
 * In the order in which they stand in a line, from its front. A soldier goes for an enemy within `notice`, and strikes
 * within `reach`, every `reload` ticks. `damage` is by the victim's kind: pikes beat horse, horse bows, and bows pikes.
 */
export const KINDS = [
  { figure: 'pike', radius: 5, mass: 1, speed: 46, health: 60, notice: 110, reach: 15, reload: 54, damage: [9, 9, 24] },
  { figure: 'bow', radius: 5, mass: 1, speed: 44, health: 36, notice: 330, reach: 330, reload: 99, damage: [9, 6, 5] },
  {
    figure: 'horse',
    radius: 7,
    mass: 5,
    speed: 92,
    health: 130,
    notice: 120,
    reach: 16,
    reload: 48,
    damage: [11, 30, 16],
  },
] as const;
export const spacingOf = (kind: number): number => 2.7 * KINDS[kind].radius;

/** Collision layers. The first is that of the woods and stones. */
export const layerOf = (team: number, kind: number): number => 2 << (team * KINDS.length + kind);
export const layersOf = (team: number): number => layerOf(team, PIKE) | layerOf(team, HORSE) | layerOf(team, BOW);

export const Soldier = defineComponent('Soldier', {
  kind: intField(),
  regiment: intField(),
  health: intField(),
  reload: intField(),
  /** Whether it passes enemies by until it has arrived. Otherwise its order is an attack-move. */
  ignoresEnemies: intField(),
  /** Where it looks when it stands in its place. */
  facing: 0,
});
/** A tag for each team's soldiers. */
export const SIDES = [defineComponent('Blue'), defineComponent('Red')];

export const Phase = { title: 0, fighting: 1, over: 2 };
/** In place of a client. */
export const COMPUTER = -1;
/** In place of a team. */
export const NOBODY = -1;

export const Battle = defineResource('Battle', {
  phase: intField(),
  /** Counts the battles, so that a page notices a new one. */
  round: intField(),
  ticks: intField(),
  online: intField(),
  size: intField(),
  maxSize: intField(),
  width: 0,
  height: 0,
  flag: entityField(),
  /** The team with more soldiers in the ring. */
  holder: intField(),
  winner: intField(),
  /** By team: its client, the size that its player is ready for, its soldiers, and its seconds in the ring. */
  commanders: arrayField(Int32Array, 2),
  ready: arrayField(Int32Array, 2),
  living: arrayField(Int32Array, 2),
  held: arrayField(Int32Array, 2),
});

export const Ready = defineEvent('Ready', { from: senderField(), size: intField() });
export const GiveUp = defineEvent('GiveUp', { from: senderField() });
/** Sends soldiers to form a line between two points, or a block if the points are close. */
export const Order = defineEvent('Order', {
  from: senderField(),
  units: entityListField(MAX_SIZE),
  x0: 0,
  y0: 0,
  x1: 0,
  y1: 0,
  ignoresEnemies: intField(),
});

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
/** `Math.hypot` may differ between browsers in its last bit. */
export const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);
