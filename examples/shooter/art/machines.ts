// What belongs to the players: the only bright, hard-edged things in the sea, so that they stand out from it.
import { disc, faded, INK, type Brush } from '../../art/brush.ts';

export function ship(brush: Brush, colour: string): void {
  const metal = brush.gradient(0, -20, 0, 22, '#ffffff', '#c3d9ea', '#5f7fa3', '#22344f');
  const fins = 'M6 -14L-30 -40L-46 -40L-32 -10ZM2 14L-26 36L-42 36L-32 10Z';
  const hull = 'M66 4C52 -14 14 -22 -18 -17L-52 -10L-52 11L-20 18C14 23 50 16 66 4Z';
  brush.line(fins + hull, faded(INK, 0.75), 9);
  brush.fill(fins, brush.gradient(-40, 0, 4, 0, colour, '#56688a'));
  brush.neon('M-30 -40L-46 -40M-26 36L-42 36', colour, 2.4);
  brush.fill('M-50 -13L-62 -10L-62 11L-50 14Z', '#36496b');
  brush.neon('M-63 -7L-63 8', '#8ff4ff', 4);
  brush.fill(hull, metal);
  brush.inside(hull, () => {
    brush.fill('M-38 -24h11l-8 50h-11ZM-22 -24h4l-8 50h-4Z', colour);
    brush.line('M-52 8Q10 14 66 4M4 -20L0 20', '#1b2b4680', 1.2);
  });
  const canopy = 'M10 -17C20 -24 42 -16 51 -4C38 0 18 -3 10 -17Z';
  brush.fill(canopy, brush.gradient(20, -22, 34, 0, '#d8ffff', '#22b8e6', '#082a55'));
  brush.line(canopy, '#0c1c36', 1.4);
  brush.fill('M-14 7h42l9 4l-9 4h-42l-4 -4Z', brush.gradient(0, 7, 0, 15, '#7f97b8', '#1a2740'));
  brush.neon('M-6 11h28', colour, 1.6);
  brush.lamp(61, 4, 3, '#fff3c9');
}

export function drone(brush: Brush): void {
  brush.fill(disc(0, 0, 16), faded(INK, 0.7));
  brush.fill(disc(0, 0, 13), brush.gradient(0, -13, 0, 13, '#ffffff', '#8aa6c6', '#22344f'));
  brush.neon('M4 -17A17 17 0 0 0 4 17', '#8ff4ff', 2);
  brush.lamp(5, 0, 4.5, '#45e0ff');
}

const GIFTS = [
  { colour: '#ffd75e', sign: 'M-12 -11L-1 0L-12 11M2 -11L13 0L2 11' },
  { colour: '#6dffa8', sign: 'M-12 0H12M0 -12V12' },
  { colour: '#6fd4ff', sign: disc(0, 0, 13) + disc(0, 0, 3) },
];

/** A bubble with a sign in it: more guns, a repair or a sonar pulse. */
export function gift(brush: Brush, kind: number): void {
  const { colour, sign } = GIFTS[kind];
  brush.body(disc(0, 0, 28), colour, faded(INK, 0.9), 2.2);
  brush.neon(sign, colour, 4.5);
}

const DIGITS = [
  'M-10 -10a10 8 0 0 1 20 0V10a10 8 0 0 1 -20 0Z',
  'M-7 -12L2 -18V18',
  'M-10 -10a10 8 0 0 1 20 0C10 0 -10 6 -10 18H10',
  'M-9 -18H9L-2 -3C14 -3 13 18 0 18Q-7 18 -10 13',
  'M0 -18L-11 8H11M6 -3V18',
  'M9 -18H-8L-9 -3C16 -9 14 18 0 18Q-7 18 -10 13',
  'M4 -18Q-10 -8 -10 8a10 10 0 1 0 1 -4',
  'M-10 -18H10L-3 18',
  disc(0, -10, 8) + disc(0, 8, 10),
  'M-4 18Q10 8 10 -8a10 10 0 1 0 -1 4',
];

export function digit(brush: Brush, value: number): void {
  brush.line(DIGITS[value], faded(INK, 0.6), 10);
  brush.line(DIGITS[value], '#ffffff', 4.4);
}

export const bar = (brush: Brush): void => brush.fill('M-12 -12H12V12H-12Z', '#ffffff');
