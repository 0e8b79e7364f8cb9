// Pictures that add light to whatever is behind them. Most are white, to be tinted.
import { disc, faded, type Brush } from '../../art/brush.ts';

const WHITE = '#ffffff';

export function fish(brush: Brush): void {
  const shape = 'M9 0Q3 -4.6 -5 -0.6L-9 -3.2L-8 0L-9 3.2L-5 0.6Q3 4.6 9 0Z';
  brush.line(shape, faded(WHITE, 0.12), 2.4);
  brush.fill(shape, brush.gradient(-9, 0, 9, 0, faded(WHITE, 0.45), WHITE));
}

export function spark(brush: Brush): void {
  brush.context.scale(2, 1);
  brush.lamp(0, 0, 1.5, WHITE);
}

export const glow = (brush: Brush): void => brush.halo(0, 0, 64, WHITE);

export function ring(brush: Brush): void {
  const alphas = [0, 0, 0, 0, 0, 0, 0, 0, 0.02, 0.04, 0.07, 0.12, 0.2, 0.36];
  brush.fill(disc(0, 0, 120), brush.radial(0, 0, 120, ...alphas.map((alpha) => faded(WHITE, alpha))));
  brush.neon(disc(0, 0, 120), WHITE, 1.5);
}

/** A headlamp's cone, from the left edge. */
export function beam(brush: Brush): void {
  const fading = brush.gradient(-260, 0, 260, 0, faded(WHITE, 0.1), faded(WHITE, 0.035), faded(WHITE, 0));
  for (let half = 20; half <= 110; half += 10) brush.fill(`M-260 -2L260 ${-half}V${half}L-260 2Z`, fading);
}

export function missile(brush: Brush): void {
  brush.fill('M30 -6L-42 0L30 6Z', brush.gradient(-42, 0, 30, 0, faded(WHITE, 0), faded(WHITE, 0.9)));
  brush.neon('M12 0H30', WHITE, 6);
}
