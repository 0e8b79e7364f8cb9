// The pieces of the boss, which leviathan.ts puts together. Unlike the other animals, it faces −x.
import { dice, disc, faded, INK, TAU, type Brush } from '../../art/brush.ts';

const RIM = '#ff4f8b';
const LAMP = '#ffb35c';

const hide = (brush: Brush, top: number, bottom: number): CanvasGradient =>
  brush.gradient(0, top, 0, bottom, '#4b1458', '#220c3e', '#0b0722');

function scales(brush: Brush, left: number, right: number): void {
  for (let x = left, column = 0; x < right; x += 26, column++) {
    for (let y = -230 + (column % 2) * 18; y < 230; y += 36) {
      brush.line(`M${x} ${y - 16}q24 16 0 32`, faded(RIM, 0.17 - y / 2200), 1.6);
    }
  }
}

/** A curved fang from (x, y); a negative `length` points up. */
function fang(brush: Brush, x: number, y: number, length: number): void {
  const half = 4 + Math.abs(length) / 12;
  const path = `M${x - half} ${y}q-4 ${length * 0.6} ${half + 7} ${length}q-4 ${-length * 0.5} ${half - 7} ${-length}Z`;
  brush.fill(path, brush.gradient(0, y, 0, y + length, '#8a5f9e', '#f3e4ff', '#ffffff'));
}

/** Spines with a web between them, fanned out from (x, y) between two angles. */
function fan(brush: Brush, x: number, y: number, from: number, to: number, reach: number, spines: number): void {
  const at = (i: number, share: number): [number, number] => {
    const angle = from + ((to - from) * i) / (spines - 1);
    return [x + share * reach * Math.cos(angle), y + share * reach * Math.sin(angle)];
  };
  let web = `M${x} ${y}L${at(0, 1)}`;
  for (let i = 1; i < spines; i++) web += `Q${at(i - 0.5, 0.72)} ${at(i, 1)}`;
  brush.fill(web, brush.radial(x, y, reach, '#220c3ef0', '#5a1670d0', faded(RIM, 0.5)));
  for (let i = 0; i < spines; i++) {
    brush.neon(`M${x} ${y}L${at(i, 1)}`, RIM, 1.6);
    brush.lamp(...at(i, 1), 3, LAMP);
  }
}

export function head(brush: Brush): void {
  fan(brush, 70, -60, -1.95, -0.6, 182, 7);
  brush.fill(
    'M-230 20L60 40L80 170L-110 170Q-60 90 -230 20Z',
    brush.radial(20, 110, 230, '#ff5a3c', '#7a1030', '#20061c00'),
  );
  const roll = dice(5);
  for (let x = -256, i = 0; x < 0; x += 25, i++) fang(brush, x, 10 + i * 5, (i % 2 ? 38 : 78 - 3 * i) + roll(0, 10));
  const skull =
    'M-280 8C-262 -70 -150 -168 20 -176C150 -180 250 -130 280 -40Q296 30 268 100C230 180 130 206 50 186Q70 110 10 76C-80 50 -190 40 -280 8Z';
  brush.body(skull, RIM, hide(brush, -176, 190), 3.4);
  brush.inside(skull, () => {
    scales(brush, 10, 290);
    for (let i = 0; i < 3; i++) brush.neon(`M${112 + 38 * i} ${-50 + 8 * i}q44 70 -6 ${160 - 18 * i}`, LAMP, 3 - i / 2);
    brush.neon('M-226 -44Q-160 -84 -130 -112Q-60 -140 20 -96', RIM, 2);
    for (let i = 0; i < 11; i++) brush.lamp(-238 + 26 * i, 2 + 3.4 * i + (i * i) / 7, 3.6, LAMP);
    for (let i = 0; i < 40; i++) brush.lamp(roll(-60, 250), roll(-165, -80), roll(0.8, 2.2), '#ff9bd0');
  });
}

/** Hinged at its right end. */
export function jaw(brush: Brush): void {
  for (let x = -192, i = 0; x < 110; x += 28, i++)
    fang(brush, x, -4 + 34 * Math.sin(i / 4.4), i % 2 ? -44 : -98 + 5 * i);
  const bone = 'M-212 -22C-120 30 40 36 170 -30Q214 -20 204 30C130 116 -150 136 -212 -22Z';
  brush.body(bone, RIM, hide(brush, -60, 100), 3.2);
  for (let i = 0; i < 11; i++) brush.lamp(-166 + 32 * i, 26 + 40 * Math.sin(i / 3.3), 3.4, LAMP);
}

export function segment(brush: Brush): void {
  brush.mirrored(() => fan(brush, -20, -70, -1.5, -0.55, 124, 4));
  const plate = 'M-100 -122Q10 -156 92 -96Q128 0 92 96Q10 156 -100 122Q-126 0 -100 -122Z';
  brush.body(plate, RIM, hide(brush, -140, 140), 3);
  brush.inside(plate, () => scales(brush, -100, 120));
  for (let i = -2; i <= 2; i++) brush.lamp(74 - 4 * i * i, 36 * i, 5 - Math.abs(i), LAMP);
}

/** Hinged at its left end. */
export const fin = (brush: Brush): void => fan(brush, -155, 0, -0.34, 0.34, 305, 7);

export function arm(brush: Brush): void {
  brush.body('M-52 -15Q0 -27 52 -11Q60 0 52 11Q0 27 -52 15Q-60 0 -52 -15Z', RIM, hide(brush, -24, 24), 1.8);
  for (const x of [-30, 0, 30]) brush.lamp(x, 0, 3, LAMP);
}

/** Aims along +x. */
export function turret(brush: Brush): void {
  const colour = '#ffa53c';
  brush.mirrored(() => brush.body('M8 -30Q48 -34 64 -9Q42 -18 20 -10Z', colour, '#3a1420', 1.6));
  brush.mirrored(() => brush.fill('M-20 -24L-48 -40L-30 -10ZM-2 -30L-16 -48L-18 -24Z', colour));
  brush.body(disc(0, 0, 32), colour, brush.radial(6, 0, 34, '#a03a1c', '#3a1020', INK), 2.4);
  brush.lamp(8, 0, 11, '#ff6a3c');
}

export function eye(brush: Brush): void {
  brush.halo(0, 0, 65, LAMP);
  brush.body(disc(0, 0, 44), LAMP, brush.radial(0, 0, 44, '#ffffff', '#ffe27a', '#ff7a2c', '#8a1030'), 2.4);
  for (let i = 0; i < 24; i++) {
    const [x, y] = [Math.cos((i * TAU) / 24), Math.sin((i * TAU) / 24)];
    brush.line(`M${20 * x} ${20 * y}L${40 * x} ${40 * y}`, '#8a103060', 1.4);
  }
  brush.fill('M-4 -34Q-20 0 -4 34Q12 0 -4 -34Z', INK);
}

export function eyelid(brush: Brush): void {
  brush.mirrored(() => brush.body('M-49 -3A49 47 0 0 1 49 -3Q0 -16 -49 -3Z', RIM, hide(brush, -50, 10), 2));
}
