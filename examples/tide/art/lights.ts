// Glows and marks, which the rules tint and stretch.
import { dice, disc, faded, TAU, type Brush } from '../../art/brush.ts';
import type { Paint } from '../../art/sheet.ts';

/** Wedges within wedges, from the left edge, so that the middle is brightest and the sides are soft. */
function wedges(brush: Brush, near: number, far: number, colour: string, alpha: number): void {
  const fade = brush.gradient(-128, 0, 128, 0, ...[1, 0.8, 0.5, 0].map((share) => faded(colour, share * alpha)));
  for (let share = 1; share > 0.05; share -= 0.08) {
    brush.fill(`M-128 ${-near * share}L128 ${-far * share}V${far * share}L-128 ${near * share}Z`, fade);
  }
}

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

/** A ring with four arrowheads that point in at the keeper. */
export const marker: Paint = (brush) => {
  brush.line(disc(0, 0, 58), '#0a0818c0', 13);
  brush.line(disc(0, 0, 58), '#ffffff', 7);
  for (let side = 0; side < 4; side++) {
    brush.context.rotate(Math.PI / 2);
    brush.line('M68 0L95-16V16Z', '#0a0818c0', 7);
    brush.fill('M68 0L95-16V16Z', '#ffffff');
  }
};

/** Pieces that lie about within a radius. */
const litter =
  (count: number, radius: number, size: number, colours: string[]): Paint =>
  (brush) => {
    const roll = dice(count);
    for (let i = 0; i < count; i++) {
      const [angle, distance] = [roll(0, TAU), radius * Math.sqrt(roll(0, 1))];
      const corner = (): string =>
        [Math.cos(angle), Math.sin(angle)].map((along) => along * distance + roll(-size, size)).join(' ');
      brush.fill(`M${corner()}L${corner()}L${corner()}L${corner()}Z`, colours[i % colours.length]);
    }
  };

export const shell = litter(7, 7, 4.5, ['#8a2a20', '#c8603c', '#5c2420']);
export const ruin = litter(40, 28, 9, ['#54452f', '#b79c6e', '#8a7350']);

export const scorch: Paint = (brush, cell) => {
  brush.halo(0, 0, 31, '#140c08');
  litter(60, 24, 4, ['#140c0850'])(brush, cell);
};
