// The animals of the waves. Each has a colour of its own, and `phase` takes it through one stroke, from 0 to 2π.
import { disc, faded, INK, TAU, trace, type Brush } from '../../art/brush.ts';

export function dart(brush: Brush, phase: number): void {
  const colour = '#ff7a45';
  const sway = 7 * Math.sin(phase);
  const fins = `M8 -11L-22 -27L-16 -8M8 11L-20 25L-16 8M-40 ${sway / 2}L-64 ${sway - 19}L-55 ${sway}L-64 ${sway + 19}Z`;
  brush.fill(fins, faded(colour, 0.35));
  brush.neon(fins, colour, 1.2);
  const skin = brush.gradient(0, -14, 0, 14, '#4a1420', INK);
  brush.body(`M66 1L44 3L58 8Q10 24 -46 ${sway / 2}Q10 -28 66 1Z`, colour, skin);
  for (let i = 0; i < 6; i++) brush.lamp(22 - 10 * i, 2 + (sway * i * i) / 90, 1.9 - i * 0.15, '#ffd27a');
  brush.lamp(38, -4, 3, '#ffe9b0');
}

export function jelly(brush: Brush, phase: number): void {
  const colour = '#ff5fd2';
  const [half, hem] = [38 + 6 * Math.sin(phase), 18 + 5 * Math.sin(phase)];
  for (let i = -3; i <= 3; i++) {
    const length = 106 - 9 * Math.abs(i);
    const tentacle = trace(24, (t) => [
      hem - t * length,
      (i / 3.6) * half * (1 - 0.35 * t) + 9 * t * Math.sin(8 * t - phase + 2 * i),
    ]);
    const fading = brush.gradient(hem, 0, hem - length, 0, colour, faded('#b06bff', 0.8), faded('#6b7bff', 0.1));
    brush.line(tentacle, fading, i % 2 === 0 ? 1.6 : 3.4);
  }
  const frill = trace(30, (t) => [hem - 6 * Math.abs(Math.sin(5 * Math.PI * t)), half * (1 - 2 * t)]);
  const bell = `${frill}C58 ${-half - 8} 80 -24 80 0C80 24 58 ${half + 8} ${hem} ${half}Z`;
  brush.body(bell, colour, brush.radial(52, 0, 52, '#b02a9ce0', '#4a1268e0', '#1c0a3ce0'));
  for (const rib of [-0.6, -0.2, 0.2, 0.6]) {
    brush.line(`M${hem} ${rib * half}Q64 ${rib * half * 1.1} 78 0`, faded('#ffb0ec', 0.45), 1.2);
    brush.lamp(hem + 3, rib * half, 2, colour);
  }
  brush.lamp(52, 0, 7, '#ff9be6');
}

export function manta(brush: Brush, phase: number): void {
  const colour = '#a98bff';
  const [span, sweep] = [60 + 13 * Math.sin(phase), -12 + 9 * Math.cos(phase)];
  const tail = trace(16, (t) => [-26 - 54 * t, 7 * t * Math.sin(5 * t - phase)]);
  brush.neon(tail, colour, 1.8);
  const wing = (side: number): string =>
    `M56 0L58 ${side * 6}L72 ${side * 11}Q60 ${side * 21} 46 ${side * 19}Q30 ${side * span * 0.8} ${sweep} ${side * span}` +
    `Q0 ${side * 24} -32 0`;
  brush.body(wing(1) + wing(-1), colour, brush.radial(26, 0, 70, '#33207a', '#120c3c', INK));
  brush.mirrored(() => {
    for (let i = 0; i < 4; i++) brush.lamp(34 + (sweep - 26) * (i / 4) ** 1.6, 15 + i * span * 0.19, 2.2, '#7fe3ff');
    brush.line('M36 4Q12 16 -14 3', faded(colour, 0.6), 1.4);
    brush.lamp(52, 11, 2.8, '#ff6fa0');
  });
}

export function angler(brush: Brush, phase: number): void {
  const colour = '#b6ff4d';
  const [sway, gape] = [6 * Math.sin(phase), 5 * Math.cos(phase)];
  const fins = `M-38 8L-72 ${sway - 14}Q-62 ${sway + 8} -72 ${sway + 30}ZM-8 -26L-24 -44L-24 -22L-40 -32L-34 -10`;
  brush.fill(fins, faded(colour, 0.25));
  brush.neon(fins, colour, 1.2);
  brush.fill(`M42 -8L8 14L48 ${24 + gape}Z`, '#3d0a1e');
  for (let i = 0; i < 4; i++) {
    brush.fill(`M${42 - 8 * i} ${-8 + 5 * i}l1 ${16 - 3 * i}l-6 ${-13 + 3 * i}Z`, '#f2ffe0');
    brush.fill(`M${48 - 9 * i} ${25 + gape - (2.5 + gape / 4) * i}l-1 ${-18 + 3 * i}l-5 ${17 - 3 * i}Z`, '#f2ffe0');
  }
  const outline = `M42 -8C22 -44 -30 -34 -44 8C-28 52 34 58 48 ${24 + gape}L8 14Z`;
  brush.body(outline, colour, brush.gradient(0, -30, 0, 44, '#16381c', INK));
  brush.neon(`M12 -27Q38 -68 60 ${sway - 40}`, colour, 1.4);
  brush.lamp(61, sway - 37, 5.5, '#eaff9c');
  brush.lamp(17, -10, 4, '#ffffff');
  for (let i = 0; i < 4; i++) brush.lamp(-28 + 9 * i, 14 + 5 * i, 1.6, colour);
}

export function urchin(brush: Brush): void {
  const colour = '#ff4d6d';
  for (let i = 0; i < 18; i++) {
    const length = i % 2 === 0 ? 63 : 48;
    brush.context.rotate(TAU / 18);
    brush.fill(`M24 -5L${length} 0L24 5Z`, brush.gradient(24, 0, length, 0, '#4a0c2c', colour));
    brush.lamp(length, 0, 1.7, colour);
  }
  brush.body(disc(0, 0, 31), colour, brush.radial(0, 0, 31, '#6a1030', INK));
  for (let i = 0; i < 6; i++) brush.lamp(20 * Math.cos((i * TAU) / 6), 20 * Math.sin((i * TAU) / 6), 2, '#ffb070');
  brush.lamp(0, 0, 7, colour);
}

/** An enemy's shot. A dark edge keeps it in sight against the brightest shoal. */
export function venom(brush: Brush): void {
  brush.halo(0, 0, 24, '#ff2850');
  brush.fill(disc(0, 0, 14), '#2a0414');
  brush.fill(disc(0, 0, 11.5), brush.radial(0, 0, 11.5, '#ffffff', '#ffe0b0', '#ff5a3c', '#ff1848'));
}
