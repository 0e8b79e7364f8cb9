// The lighthouse, walls, towers and boulders. Turrets face +x, and the sun is to the upper left.
import { dice, disc, TAU, trace, type Brush } from '../../art/brush.ts';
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

// Each kind of tower has a colour and an outline of its own, so that they differ when they are only a few pixels wide.
const base =
  (path: string, light: string, dark: string): Paint =>
  (brush) => {
    brush.within(() => {
      brush.context.translate(3, 4);
      brush.fill(path, '#00001060');
    });
    solid(brush, path, brush.gradient(-25, -30, 25, 30, light, dark), 4);
    brush.inside(path, () => brush.line(path, '#ffffff70', 5));
  };

export const harpoonBase = base('M0-37L37 0L0 37L-37 0Z', '#5cc0ff', '#1848c0');
export const lensBase = base(disc(0, 0, 32), '#70ffd0', '#089878');
export const mortarBase = base(rectangle(-30, -30, 60, 60), '#ff6a4a', '#a81420');

export const harpoon: Paint = (brush) => {
  brush.line('M8-29L-16 0L8 29', '#f4ecd8', 1.5);
  brush.line('M8-29Q27 0 8 29', OUTLINE, 8);
  brush.line('M8-29Q27 0 8 29', '#f4faff', 4.5);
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
  solid(brush, rectangle(-10, -22, 14, 44), '#4a3426');
  solid(brush, 'M-12-15L12-18V18L-12 15Q-30 0-12-15Z', brush.gradient(0, -18, 0, 18, '#98a0b0', '#454b5a', '#22252e'));
  solid(brush, disc(12, 0, 18), brush.gradient(0, -18, 20, 18, '#c0c8d4', '#3c4250'));
  brush.fill(disc(13, 0, 12), brush.radial(11, 0, 13, '#ff9030', '#501408', '#0c0a10'));
};

export const bomb: Paint = (brush) => {
  solid(brush, disc(0, 0, 9), brush.radial(-3, -3, 12, '#a0a8b8', '#262a34'), 2);
  brush.lamp(7, 0, 1.7, '#ffa030');
};

/** One lustrous ball in a halo. With a shell around it, a pearl looks like a flower from afar. */
export const pearl: Paint = (brush) => {
  brush.fill(disc(0, 0, 32), brush.radial(0, 0, 32, '#b8f0ff', '#b8f0ff', '#b8f0ff90', '#b8f0ff00'));
  brush.line(disc(0, 0, 19), '#3a3470', 3.5);
  brush.fill(disc(0, 0, 19), brush.radial(-6, -7, 32, '#ffffff', '#fdf0fa', '#c4ccf4', '#8c88d0'));
  brush.line('M-10 10Q2 18 12 7', '#ffd8f0', 3);
  brush.fill(disc(-6, -7, 5), '#ffffff');
};

export const horn: Paint = (brush) => {
  const brass = brush.gradient(0, -22, 0, 22, '#fff0b0', '#e0a830', '#8c5a10');
  solid(brush, 'M-34-6H-28V-4Q-2-5 12-23V23Q-2 5-28 4V6H-34Z', brass, 4);
  solid(brush, 'M12-24Q22 0 12 24Q3 0 12-24Z', '#5c3808', 4);
  brush.line('M23-11Q28 0 23 11M30-19Q39 0 30 19', '#ffffff', 3.5);
};

export const coffee: Paint = (brush) => {
  brush.line(disc(20, 10, 11), OUTLINE, 10);
  brush.line(disc(20, 10, 11), '#ece6da', 5);
  solid(brush, 'M-26-10H18V20Q18 32 6 32H-14Q-26 32-26 20Z', brush.gradient(-26, 0, 18, 0, '#ffffff', '#b8b2a8'), 4);
  brush.fill(rectangle(-26, 4, 44, 9), '#d5302c');
  for (const x of [-15, -4, 7]) brush.line(`M${x}-16q-6-6 0-10t0-10`, '#ffe9c8', 3);
};

export const hammer: Paint = (brush) => {
  brush.context.rotate(0.7);
  solid(brush, rectangle(-5, -14, 10, 48), brush.gradient(-5, 0, 5, 0, '#e0a868', '#8c5a2c'), 4);
  solid(brush, rectangle(-20, -30, 40, 19), brush.gradient(0, -30, 0, -11, '#f0f4f8', '#78828f'), 4);
};

/** A rough dome: facets that slope down from a flat top, lit by how much they face the sun. */
export const boulder: Paint = (brush, variant) => {
  const roll = dice(7919 * (variant + 3));
  const turn = roll(0, TAU);
  const angles = Array.from({ length: 9 }, (_, i) => turn + ((i + roll(-0.25, 0.25)) * TAU) / 9);
  const ring = (low: number, high: number, x: number, y: number): string[] =>
    angles
      .map((angle) => [angle, roll(low, high)])
      .map(([angle, r]) => `${x + r * Math.cos(angle)} ${y + r * Math.sin(angle)}`);
  const [foot, top] = [ring(50, 56, 0, 0), ring(24, 35, roll(-9, -2), roll(-13, -6))];
  const grey = (lightness: number): string => `hsl(${222 + 5 * variant} 13% ${lightness}%)`;
  brush.fill(disc(2, 4, 60), brush.radial(2, 4, 60, ...Array<string>(6).fill('#00001090'), '#00001000'));
  solid(brush, `M${foot.join('L')}Z`, grey(30), 3);
  angles.forEach((angle, i) => {
    const next = (i + 1) % angles.length;
    const facet = `M${foot[i]}L${foot[next]}L${top[next]}L${top[i]}Z`;
    const shade = grey(44 + 17 * Math.cos(angle + 0.35 + (3 * TAU) / 8) + roll(-3, 3));
    brush.fill(facet, shade);
    brush.line(facet, shade, 0.6);
  });
  brush.fill(`M${top.join('L')}Z`, brush.gradient(-30, -40, 25, 20, grey(68), grey(53)));
  brush.inside(`M${foot.join('L')}Z`, () => {
    for (let i = 0; i < 5 * (variant % 3); i++) brush.fill(disc(roll(-45, 10), roll(5, 45), roll(3, 9)), '#6a9a4850');
  });
};
