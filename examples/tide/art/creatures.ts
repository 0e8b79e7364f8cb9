// Crabs and keepers, seen from above. A crab walks sideways, along +x, with its claws toward −y.
import { cssColour, disc, faded, TAU, type Brush } from '../../art/brush.ts';
import type { Paint } from '../../art/sheet.ts';
import { SEAT_TINTS, STEPS } from '../pictures.ts';

interface Species {
  /** From the shell's lit top to its rim. */
  shell: [string, string, string];
  eyes: string;
  claw: number;
  leg: number;
  adorn?: (brush: Brush) => void;
}

const SHELL = 'M0-10C7-10 13-7 14-1C13 6 7 10 0 10C-7 10-13 6-14-1C-13-7-7-10 0-10Z';

/** Paints in a square of 48, which `scale` enlarges. */
const crab =
  ({ shell: [top, middle, rim], eyes, claw, leg, adorn }: Species, scale = 1): Paint =>
  (brush, step) => {
    const phase = (step * TAU) / STEPS;
    brush.context.scale(scale, scale);
    brush.halo(0, 1, 22, '#000010', 0.9);
    for (const side of [-1, 1]) {
      for (let i = 0; i < 4; i++) {
        const stride = Math.sin(phase + i * 2.2 + side);
        const [y, reach] = [-3 + i * 3.6, leg - Math.abs(i - 1) * 1.3 + stride * 2];
        const path = `M${side * 9} ${y}L${side * (reach - 4)} ${y * 1.3 - 2 - stride}L${side * reach} ${y * 1.7 + 3}`;
        brush.line(path, rim, 2.8);
        brush.line(path, middle, 1.4);
      }
      brush.within(() => {
        brush.context.scale(side, 1);
        brush.line('M8-6L14-10L13-14', rim, 4);
        brush.context.translate(13, -13);
        brush.context.rotate(-0.5 + 0.15 * Math.sin(phase + side));
        brush.context.scale(claw, claw);
        const pincer = 'M0 2C6 1 6-6 1-9L0.500-3L-3-7C-5-3-4 1 0 2Z';
        brush.line(pincer, rim, 1.4);
        brush.fill(pincer, brush.gradient(0, -8, 0, 2, top, middle));
      });
    }
    brush.line(SHELL, rim, 1.8);
    brush.fill(SHELL, brush.radial(-1, -3, 16, top, middle, rim));
    brush.line('M-7-1Q-3 1-3 5M7-1Q3 1 3 5M-3-4Q0-2 3-4', faded(rim, 0.55), 0.9);
    adorn?.(brush);
    for (const x of [-3.6, 3.6]) brush.lamp(x, -10.5, 1.5, eyes);
  };

function plates(brush: Brush): void {
  brush.inside(SHELL, () => {
    for (const y of [-5, 0, 5]) {
      brush.line(`M-15 ${y - 3}Q0 ${y + 4} 15 ${y - 3}`, '#241a3c', 1.3);
      brush.line(`M-15 ${y - 2}Q0 ${y + 5} 15 ${y - 2}`, '#e6dcff80', 0.6);
    }
  });
}

function crown(brush: Brush): void {
  for (let i = 0; i < 14; i++) {
    const [x, y] = [Math.cos((i * TAU) / 14), Math.sin((i * TAU) / 14)];
    const spike = `M${11 * x - y} ${7.5 * y + x}L${16 * x} ${11.5 * y}L${11 * x + y} ${7.5 * y - x}Z`;
    brush.fill(spike, '#ffe2b0');
  }
  for (const [x, y, r] of [
    [-8, 2, 1.5],
    [-6, 5, 1],
    [7, 4, 1.7],
    [9, 0, 0.9],
  ]) {
    brush.fill(disc(x, y, r), '#d9e3d0');
    brush.fill(disc(x, y, r / 2), '#3c1020');
  }
  brush.halo(0, 0, 9, '#ffc933', 0.5);
  brush.fill('M-5 3L-6-4L-2.500-1L0-6L2.500-1L6-4L5 3Z', brush.gradient(0, -6, 0, 3, '#fff3b0', '#e09a10'));
}

export const scuttler = crab({ shell: ['#ffb070', '#f0562e', '#7a1a18'], eyes: '#ffe9a8', claw: 1, leg: 21 });
export const runner = crab({ shell: ['#f0ffff', '#7fe6dc', '#1c6a80'], eyes: '#9dffef', claw: 0.7, leg: 22 });
export const ironback = crab({
  shell: ['#c9b4ff', '#7a5cc8', '#2a1c52'],
  eyes: '#ff7ad1',
  claw: 1.15,
  leg: 19,
  adorn: plates,
});
export const king = crab(
  { shell: ['#ff6a70', '#b81c40', '#48081c'], eyes: '#ffd040', claw: 1.2, leg: 21.5, adorn: crown },
  4.1,
);

/** In an oilskin coat and a wide hat of its seat's colour, facing +x. */
export const keeper: Paint = (brush, seat) => {
  const coat = cssColour(SEAT_TINTS[seat]);
  const outlined = (path: string, style: string | CanvasGradient): void => {
    brush.line(path, '#1a1420', 3);
    brush.fill(path, style);
  };
  brush.context.scale(1.45, 1.45);
  brush.halo(0, 3, 34, '#000010', 0.9);
  outlined('M6 7H31V12H6Z', brush.gradient(0, 7, 0, 12, '#e8eef4', '#5c6672'));
  outlined('M-10-14Q-4-24 6-21L16-17Q18-13 13-12L8-11L8 10L15 9Q19 12 15 16L6 21Q-4 24-10 14Q-15 0-10-14Z', coat);
  brush.fill('M-10-14Q-4-24 6-21L8 10L6 21Q-4 24-10 14Q-15 0-10-14Z', '#40200040');
  brush.lamp(19, -17, 3.6, '#ffd070');
  outlined('M13 0C13 9 5 14-3 14C-12 14-20 8-20 0C-20-8-12-14-3-14C5-14 13-9 13 0Z', coat);
  brush.line(disc(0, 0, 9), '#40200070', 2.5);
  brush.fill(disc(0, 0, 8), brush.radial(-2, -3, 10, '#ffffff', coat, coat));
};
