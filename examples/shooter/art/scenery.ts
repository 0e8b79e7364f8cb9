// The parallax layers. Each is one screen wide and repeats, so its outline is a sum of whole waves and whatever grows
// on it is painted again one screen to each side.
import { dice, faded, TAU, trace, type Brush } from '../../art/brush.ts';

const WIDTH = 1920;
const LEFT = -WIDTH / 2;

type Outline = (x: number) => number;

function hills(seed: number, level: number, height: number): Outline {
  const roll = dice(seed);
  const waves = [1, 2, 3, 5, 8, 13, 23, 41].map((count) => ({ count, phase: roll(0, TAU) }));
  const crest = (x: number, count: number, phase: number): number =>
    (0.64 - Math.abs(Math.sin((Math.PI * count * x) / WIDTH + phase))) / count ** 0.75;
  return (x) => level - height * waves.reduce((sum, { count, phase }) => sum + crest(x, count, phase), 0);
}

function ground(brush: Brush, outline: Outline, bottom: number, fill: CanvasGradient | string, rim: string): void {
  const edge = trace(500, (t) => [LEFT - 40 + t * (WIDTH + 80), outline(LEFT - 40 + t * (WIDTH + 80))]);
  brush.fill(`${edge}V${bottom + 20}H${LEFT - 40}Z`, fill);
  brush.line(edge, rim, 2);
}

/** Paints `count` things at random places along the layer. */
function scatter(seed: number, count: number, paint: (x: number, roll: ReturnType<typeof dice>) => void): void {
  const place = dice(seed);
  for (let i = 0; i < count; i++) {
    const [x, own] = [LEFT + ((i + place(0, 1)) * WIDTH) / count, place(0, 2 ** 32)];
    for (const copy of [x - WIDTH, x, x + WIDTH]) if (Math.abs(copy) < WIDTH / 2 + 600) paint(copy, dice(own));
  }
}

/** Shafts of light are flat washes under one fade, since the dither of many gradients would add up to a pattern. */
export function water(brush: Brush): void {
  const everywhere = 'M-1000 -560H1000V560H-1000Z';
  brush.fill(everywhere, '#0a4166');
  brush.context.globalCompositeOperation = 'lighter';
  scatter(3, 13, (x, roll) => {
    const [width, light] = [roll(30, 130), roll(0, 1) < 0.5 ? '#010202' : '#010303'];
    for (let share = 0.1; share <= 1.2; share += 0.1) {
      const half = width * share;
      brush.fill(`M${x - half / 2} -560h${half}l${half - 320} 900h${-3 * half}Z`, light);
    }
  });
  brush.context.globalCompositeOperation = 'source-over';
  const depths = ['#0a416600', '#06264ea8', '#051a3cec', '#04122e', '#071d40'];
  brush.fill(everywhere, brush.gradient(0, -540, 0, 540, ...depths));
}

export function farRidge(brush: Brush): void {
  ground(
    brush,
    hills(11, -60, 150),
    310,
    brush.gradient(0, -300, 0, 310, '#0a2a52', '#061a3c', '#0a2c54'),
    '#2a7ab028',
  );
  const near = hills(29, 90, 120);
  scatter(7, 9, (x, roll) => {
    const [height, half] = [roll(90, 250), roll(16, 34)];
    const spire = `M${x - 2 * half} ${near(x) + 60}Q${x - half / 2} ${near(x)} ${x - half / 3} ${near(x) - height}`;
    brush.fill(
      `${spire}q${half / 3} -14 ${half * 0.7} 6Q${x + half / 2} ${near(x)} ${x + 2 * half} ${near(x) + 60}`,
      '#061838',
    );
  });
  ground(brush, near, 310, brush.gradient(0, 0, 0, 310, '#061838', '#082448'), '#2a7ab020');
}

function kelp(brush: Brush, x: number, y: number, height: number, phase: number): void {
  const at = (t: number): [number, number] => [x + 20 * t * Math.sin(5 * t + phase) - 26 * t * t, y - t * height];
  brush.line(trace(20, at), '#07304a', 4);
  for (let t = 0.15, side = 1; t < 1; t += 22 / height, side = -side) {
    brush.fill(`M${at(t)}q${side * 22} -4 ${side * 24} -30q${-side * 20} 8 ${-side * 24} 30Z`, '#083650');
  }
  brush.halo(...at(1), 18, '#35e8c8', 0.6);
  brush.halo(...at(1), 5, '#c8fff0');
}

function coral(brush: Brush, x: number, y: number, colour: string, roll: ReturnType<typeof dice>): void {
  const branch = (x: number, y: number, angle: number, length: number, depth: number): void => {
    const [toX, toY] = [x + length * Math.cos(angle), y + length * Math.sin(angle)];
    brush.line(`M${x} ${y}L${toX} ${toY}`, faded(colour, 0.5 - 0.08 * depth), 1 + depth);
    if (depth === 0) return brush.halo(toX, toY, 7, colour, 0.9);
    for (const side of [-1, 1]) branch(toX, toY, angle + side * roll(0.2, 0.6), length * roll(0.62, 0.88), depth - 1);
  };
  brush.halo(x, y - 50, 120, colour, 0.16);
  branch(x, y + 8, -Math.PI / 2 + roll(-0.2, 0.2), roll(22, 42), 4);
}

export function reef(brush: Brush): void {
  const floor = hills(47, 125, 60);
  const colours = ['#d05fe0', '#3fc8ff', '#7a6bff'];
  scatter(13, 17, (x, roll) => kelp(brush, x, floor(x) + 10, roll(90, 250), roll(0, TAU)));
  scatter(19, 10, (x, roll) => coral(brush, x, floor(x), colours[Math.floor(roll(0, 3))], roll));
  ground(brush, floor, 220, brush.gradient(0, 40, 0, 220, '#06203c', '#030c20'), '#2fb8d850');
  scatter(23, 150, (x, roll) => brush.halo(x, floor(x) + roll(6, 70), roll(2, 7), '#3fe0e0', roll(0.3, 0.9)));
}

export function nearRocks(brush: Brush): void {
  const floor = hills(83, 55, 46);
  scatter(31, 16, (x, roll) => {
    for (let i = 0; i < 5; i++) {
      const [lean, height] = [roll(-34, 26), roll(24, 70)];
      brush.line(`M${x + 5 * i} ${floor(x) + 14}q0 ${-height * 0.7} ${lean} ${-height}`, '#01040e', 5);
      brush.lamp(x + 5 * i + lean, floor(x) + 14 - height, 1.8, '#ff6fc0');
    }
  });
  ground(brush, floor, 100, '#01040e', '#1a5a8060');
}
