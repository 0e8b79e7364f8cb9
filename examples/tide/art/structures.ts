// The lighthouse, walls and towers. Turrets face +x, and the sun is to the upper left.
import { disc, TAU, trace, type Brush } from '../../art/brush.ts';
import type { Paint } from '../../art/sheet.ts';

const OUTLINE = '#1f1a22';

const rectangle = (x: number, y: number, width: number, height: number): string =>
  `M${x} ${y}h${width}v${height}h${-width}Z`;
const polygon = (sides: number, radius: number): string =>
  trace(sides, (t) => [radius * Math.cos(TAU * (t + 0.5 / sides)), radius * Math.sin(TAU * (t + 0.5 / sides))]);

function solid(brush: Brush, path: string, style: string | CanvasGradient, outline = 3): void {
  brush.line(path, OUTLINE, outline);
  brush.fill(path, style);
}

export const lighthouse: Paint = (brush) => {
  brush.fill(disc(6, 10, 106), brush.radial(6, 10, 106, '#000010', '#000010', '#000010', '#000010a0', '#00001000'));
  solid(brush, polygon(16, 92), brush.gradient(-70, -70, 70, 70, '#c8c2b0', '#77715f'), 4);
  for (let i = 0; i < 16; i++) {
    const [x, y] = [Math.cos((i * TAU) / 16), Math.sin((i * TAU) / 16)];
    brush.line(`M${74 * x} ${74 * y}L${90 * x} ${90 * y}`, '#4a463c', 1.5);
  }
  // Each stripe lies a little higher than the last, so the tower seems to stand.
  for (let i = 0; i < 5; i++) {
    const [y, radius] = [-i * 7, 75 - i * 7];
    const colours = i % 2 ? ['#ff6a55', '#d5302c', '#7c1620'] : ['#ffffff', '#ece6da', '#958f92'];
    solid(brush, disc(0, y, radius), brush.gradient(-radius, y - 20, radius, y + 20, ...colours), 1.5);
  }
  brush.context.translate(0, -32);
  solid(brush, disc(0, 0, 42), '#2c3340');
  brush.line(disc(0, 0, 39), '#aab4c4', 2);
  brush.halo(0, 0, 80, '#ffd870', 0.9);
  solid(brush, polygon(8, 29), brush.radial(0, 0, 30, '#ffffff', '#fff6c8', '#ffc040'), 2);
  for (let i = 0; i < 8; i++) {
    const [x, y] = [Math.cos(((i + 0.5) * TAU) / 8), Math.sin(((i + 0.5) * TAU) / 8)];
    brush.line(`M0 0L${29 * x} ${29 * y}`, '#7a4a18', 1.5);
  }
  solid(brush, disc(0, 0, 8), brush.radial(-2, -3, 10, '#ff8a70', '#b02020'), 2);
};

export const wall: Paint = (brush) => {
  brush.fill(rectangle(-28, -26, 65, 65), '#00001050');
  solid(brush, rectangle(-31, -31, 62, 62), '#6b5940', 2);
  const courses = [
    [30, 28],
    [16, 26, 14],
    [24, 34],
  ];
  courses.forEach((widths, i) => {
    let x = -30;
    for (const width of widths) {
      const y = -30 + i * 17;
      brush.fill(rectangle(x, y, width, 15), brush.gradient(x, y, x + 6, y + 16, '#f2e2bc', '#d2b98a', '#b79c6e'));
      x += width + 2;
    }
  });
  brush.fill(rectangle(-31, 21, 62, 10), brush.gradient(0, 21, 0, 31, '#8a7350', '#54452f'));
};

export const plinth: Paint = (brush) => {
  brush.fill(rectangle(-26, -24, 62, 62), '#00001050');
  solid(brush, rectangle(-30, -30, 60, 60), brush.gradient(-30, -30, 30, 30, '#a67b4c', '#6d4a2a'));
  for (const y of [-15, 0, 15]) brush.line(`M-30 ${y}H30`, '#40281480', 1.5);
  for (const x of [-24, 24]) for (const y of [-24, 24]) solid(brush, disc(x, y, 3), '#d8c8a0', 2);
  solid(brush, disc(0, 0, 21), brush.gradient(-20, -20, 20, 20, '#77808f', '#39404e'), 2);
};

export const harpoon: Paint = (brush) => {
  brush.line('M8-29L-16 0L8 29', '#f4ecd8', 1.5);
  brush.line('M8-29Q27 0 8 29', OUTLINE, 8);
  brush.line('M8-29Q27 0 8 29', '#58b8e8', 4.5);
  solid(brush, rectangle(-24, -6, 48, 12), brush.gradient(0, -6, 0, 6, '#d59a58', '#7c4e24'));
  brush.line('M-16 0H28', '#ffffff', 2.5);
  solid(brush, 'M38 0L23-7L27 0L23 7Z', '#eef6ff', 2);
};

export const lens: Paint = (brush) => {
  solid(brush, 'M-20-9L14-19V19L-20 9Q-27 0-20-9Z', brush.gradient(0, -19, 0, 19, '#ffe9a0', '#d9a030', '#7c5010'));
  brush.line('M-8-12V12M4-15V15', '#6b4410', 2);
  solid(brush, 'M14-21Q32 0 14 21Q7 0 14-21Z', brush.radial(18, -3, 22, '#ffffff', '#9dfff0', '#28a8c0'));
  brush.halo(19, 0, 20, '#9dfff0', 0.7);
};

export const mortar: Paint = (brush) => {
  solid(brush, rectangle(-10, -25, 14, 50), '#c2452f');
  solid(brush, 'M-12-15L12-18V18L-12 15Q-30 0-12-15Z', brush.gradient(0, -18, 0, 18, '#98a0b0', '#454b5a', '#22252e'));
  solid(brush, disc(12, 0, 18), brush.gradient(0, -18, 20, 18, '#c0c8d4', '#3c4250'));
  brush.fill(disc(13, 0, 12), brush.radial(11, 0, 13, '#ff9030', '#501408', '#0c0a10'));
};

export const bomb: Paint = (brush) => {
  solid(brush, disc(0, 0, 9), brush.radial(-3, -3, 12, '#a0a8b8', '#262a34'), 2);
  brush.lamp(7, 0, 1.7, '#ffa030');
};

export const pearl: Paint = (brush) => {
  brush.halo(0, 0, 20, '#bff0ff', 0.9);
  brush.line(disc(0, 0, 8), '#3a5a8a', 1.5);
  brush.fill(disc(0, 0, 8), brush.radial(-2.5, -3, 12, '#ffffff', '#f0e6ff', '#8fb4e8'));
};
