// All but the living soldiers: trees, stones, flags, arrows, and what a fight leaves on the ground.
import { cssColour, dice, disc, TAU, trace, type Brush } from '../../art/brush.ts';
import type { Paint } from '../../art/sheet.ts';
import { FEET, PICTURES, TEAM_TINTS } from '../pictures.ts';
import { OUTLINE } from './figures.ts';

/** For each tree, its leaves from shade to sun. */
const FOLIAGE = [
  ['#17381f', '#285c2b', '#3f8236', '#6fab47'],
  ['#14332a', '#1f5238', '#317547', '#5a9f58'],
  ['#1e3a1b', '#3a6526', '#5f8f30', '#9bbd4a'],
  ['#17381f', '#2c5f2a', '#4a8a33', '#86b546'],
];

/** Moves the origin to where the picture meets the ground, and lays a shadow there. */
function stand(brush: Brush, height: number, shadow: number): void {
  brush.context.translate(0, (FEET - 0.5) * height);
  brush.within(() => {
    brush.context.scale(1, 0.55);
    brush.fill(disc(shadow / 3, 0, shadow), brush.radial(shadow / 3, 0, shadow, '#08140870', '#08140860', '#08140800'));
  });
}

function tree(brush: Brush, cell: number): void {
  const roll = dice(77 + 1000 * cell);
  stand(brush, PICTURES.tree.height, 38);
  brush.line('M0 0V-22', '#43301f', 7);
  FOLIAGE[cell].forEach((colour, layer) => {
    for (let i = 0; i < 26; i++) {
      const [angle, far] = [roll(0, TAU), Math.sqrt(roll(0, 1)) * (24 - 3.2 * layer)];
      const [x, y] = [far * Math.cos(angle) - 2.2 * layer, 0.85 * far * Math.sin(angle) - 33 - 3.4 * layer];
      brush.fill(disc(x, y, roll(0.7, 1) * (13 - 3 * layer)), colour);
    }
  });
}

function stone(brush: Brush, cell: number): void {
  const top = -24 - 3 * cell;
  const shape = `M-9 2L-10 -10L-6 ${top}L${2 + cell} ${top - 2}L8 ${top + 7}L10 1L1 4Z`;
  stand(brush, PICTURES.stone.height, 16);
  brush.line(shape, OUTLINE, 1.4);
  brush.fill(shape, brush.gradient(0, top, 0, 4, '#e9e6d8', '#b9b8ae', '#7f8f6c'));
  brush.inside(shape, () => brush.fill(`M${2 + cell} ${top - 2}L1 -10L2 5H12V-40Z`, '#28304860'));
  brush.line(`M-6 ${top + 9}l3 3l-2 4`, '#5d6068', 0.8);
}

function flag(brush: Brush, cell: number): void {
  const wave = (t: number): number => 2.2 * t * Math.sin(6 * t - (TAU * cell) / PICTURES.flag.count);
  const edge = (y: number, taper: number, back: boolean): string =>
    trace(10, (step) => ((t) => [21 * t, y + taper * t + wave(t)] as [number, number])(back ? 1 - step : step));
  const cloth = `${edge(-45, 1, false)}L16 ${-38 + wave(0.76)}${edge(-31, -1, true).replace('M', 'L')}Z`;
  stand(brush, PICTURES.flag.height, 4);
  brush.line(cloth, OUTLINE, 1.2);
  brush.fill(
    cloth,
    brush.gradient(0, 0, 21, 0, ...[0, 1, 2, 3, 4, 5].map((i) => (wave(i / 5) > 0 ? '#c400c4' : '#ff20ff'))),
  );
  brush.fill(`M8 ${-42 + wave(0.38)}l3 4l-3 4l-3 -4Z`, '#ffe38a');
  brush.line('M0 0V-46', OUTLINE, 2.2);
  brush.line('M0 0V-46', '#d9b47a', 1.2);
  brush.fill(disc(0, -47, 1.8), '#ffd35c');
}

function arrow(brush: Brush): void {
  brush.line('M-6 0H6', '#2a2018', 1.3);
  brush.line('M-5 0H4', '#f4e2b8', 0.6);
  brush.line('M-6 0H-4', '#f6f0dc', 1.3);
}

function spent(brush: Brush): void {
  brush.line('M-4 0H2', '#4a3722', 0.7);
  brush.line('M-4 0H-3', '#f6f0dc', 1.2);
}

const fallen =
  (tint: number): Paint =>
  (brush, cell) => {
    const body = 'M-1 0H3';
    brush.line(`M-8 ${cell - 3}L-2 -1M-7.5 3L-2 1`, '#3d2b21', 2.2);
    brush.line(`M2 -2l${cell} -4M2 2l${2 - 2 * cell} 4`, '#b8926f', 1.5);
    brush.line(body, cssColour(tint), 5.4);
    brush.line(body, '#20181880', 5.4);
    brush.fill(disc(7, cell - 1, 2.1), '#8f969e');
    if (cell > 0) brush.line(`M-9 ${4 + cell}L9 ${9 - 2 * cell}`, '#7d5f3a', 0.8);
  };

function stain(brush: Brush, cell: number): void {
  const roll = dice(5 + 999 * cell);
  brush.halo(0, 0, 12, '#4a3620');
  for (let i = 0; i < 7; i++) brush.fill(disc(roll(-6, 6), roll(-6, 6), roll(0.6, 2.8)), '#5c1c14c0');
}

const [fallen0, fallen1] = TEAM_TINTS.map(fallen);
export const SCENERY: Record<string, Paint> = { tree, stone, flag, arrow, spent, stain, fallen0, fallen1 };
