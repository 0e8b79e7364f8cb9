// Light and shade, which the rules tint and stretch.
import { disc, faded, type Brush } from '../../art/brush.ts';
import type { Paint } from '../../art/sheet.ts';

const everywhere = 'M-128-128H128V128H-128Z';

/** Wedges within wedges, from the left edge, so that the middle is brightest and the sides are soft. */
function wedges(brush: Brush, near: number, far: number, colour: string, alpha: number): void {
  const fade = brush.gradient(-128, 0, 128, 0, ...[1, 0.8, 0.5, 0].map((share) => faded(colour, share * alpha)));
  for (let share = 1; share > 0.05; share -= 0.08) {
    brush.fill(`M-128 ${-near * share}L128 ${-far * share}V${far * share}L-128 ${near * share}Z`, fade);
  }
}

export const cone: Paint = (brush) => wedges(brush, 1, 47, '#ffe9a8', 0.08);

export const beam: Paint = (brush) => {
  wedges(brush, 8, 15, '#40e8e0', 0.14);
  brush.line('M-120 0H126', brush.gradient(-128, 0, 128, 0, '#ffffff', '#ffffff', '#ffffffd0', '#ffffff20'), 3);
};

export const bolt: Paint = (brush) => {
  brush.fill('M-24 0L16-5L24 0L16 5Z', brush.gradient(-24, 0, 24, 0, '#ff902000', '#ffc060c0', '#ffffff'));
};

export const glow: Paint = (brush) => brush.halo(0, 0, 47, '#ffffff');

export const ring: Paint = (brush) => {
  brush.fill(
    disc(0, 0, 62),
    brush.radial(0, 0, 62, ...[0, 0, 0, 0, 0, 0.05, 0.15, 0.8, 0].map((alpha) => faded('#ffe8c0', alpha))),
  );
};

export const cursor: Paint = (brush) => {
  for (let corner = 0; corner < 4; corner++) {
    brush.context.rotate(Math.PI / 2);
    brush.line('M16-29H29V-16', '#ffffff', 4);
  }
};

export const gloom: Paint = (brush) => {
  const alphas = [0, 0.1, 0.6, 0.9, 1, 1, 1, 1, 1, 1, 1, 0.7, 0.3, 0];
  brush.fill(everywhere, brush.radial(0, 0, 126, ...alphas.map((alpha) => faded('#050b2a', alpha))));
};
