// Every sound is a few sweeps of an oscillator or of filtered noise, rendered when the page opens.
import type { Heard } from '../rules/siege.ts';

/** The pitch, or the noise's cutoff, goes `from` one number of hertz `to` another. It starts `at` a time, in seconds. */
type Note = [
  wave: OscillatorType | 'noise',
  from: number,
  to: number,
  seconds: number,
  volume: number,
  at?: number,
  attack?: number,
];

const hertz = (semitonesFromA: number): number => 440 * 2 ** (semitonesFromA / 12);
const pluck = (pitch: number, seconds: number, volume: number, at = 0, wave: OscillatorType = 'triangle'): Note => [
  wave,
  hertz(pitch),
  hertz(pitch),
  seconds,
  volume,
  at,
];
const tune = (beat: number, ...pitches: number[]): Note[] =>
  pitches.map((pitch, i) => pluck(pitch, 5 * beat, 0.2, i * beat));
const bell = (pitch: number, at: number): Note[] =>
  [0, 12, 15.2, 19, 24].map((overtone, i) => pluck(pitch + overtone, 2.5 / (1 + i), 0.2 / (1 + i), at, 'sine'));

export const NOISES: Record<keyof typeof Heard | 'dusk' | 'dawn' | 'won' | 'lost', Note[]> = {
  shot: [
    ['triangle', 700, 160, 0.09, 0.1],
    ['noise', 5000, 900, 0.05, 0.06],
  ],
  crack: [
    ['noise', 7000, 2500, 0.03, 0.07],
    ['square', 1300, 700, 0.02, 0.012],
  ],
  thump: [
    ['sine', 170, 50, 0.22, 0.4],
    ['noise', 700, 150, 0.15, 0.2],
  ],
  blast: [
    ['noise', 2000, 70, 0.9, 0.4],
    ['sine', 100, 28, 0.6, 0.45],
  ],
  horn: [73, 110, 147].map((pitch) => ['sawtooth', pitch, 0.94 * pitch, 2.2, 0.17, 0, 0.12]),
  pearl: [pluck(19, 0.15, 0.12, 0, 'sine'), pluck(26, 0.3, 0.12, 0.06, 'sine')],
  repair: [['triangle', 900, 700, 0.06, 0.2]],
  build: [
    ['sine', 240, 90, 0.12, 0.4],
    ['noise', 1800, 400, 0.08, 0.25],
  ],
  refusal: [pluck(-17, 0.12, 0.08, 0, 'square'), pluck(-19, 0.2, 0.08, 0.11, 'square')],
  crumble: [0, 0.08, 0.19, 0.33].map((at) => ['noise', 1200, 150, 0.25, 0.35 - at / 2, at]),
  roar: [55, 58, 83].map((pitch) => ['sawtooth', 1.6 * pitch, 0.7 * pitch, 2.4, 0.13, 0, 0.3]),
  alarm: bell(3, 0),
  dusk: [0, 0.9, 1.8].flatMap((at) => bell(-19, at)),
  dawn: tune(0.16, -7, -3, 0, 5, 9, 12),
  won: tune(0.18, -7, -3, 0, 5, 0, 5, 9, 12, 17),
  lost: tune(0.4, 0, -4, -7, -8, -19),
};

const BEAT = 0.3;
const BARS = 8;
export const MUSIC_SECONDS = BARS * 6 * BEAT;
const eachBar = (notes: (bar: number, at: number) => Note[]): Note[] =>
  Array.from({ length: BARS }, (_, bar) => notes(bar, bar * 6 * BEAT)).flat();
const waves = eachBar((bar, at) => (bar % 3 ? [] : [['noise', 900, 300, 4, 0.08, at, 1.5]]));
const ROOTS = [-19, -19, -23, -21, -19, -19, -23, -24];
const MELODY = [5, 0, 3, 5, 8, 7, 5, 1, 3, 7, 5, 12, 10, 8, 7, 0];

/** A slow air in six-eight for the day, and the same chords over drums for the night. */
export const MUSIC: Record<'day' | 'night', Note[]> = {
  day: waves.concat(
    eachBar((bar, at) => [
      ...[0, 7, 12, 19, 12, 7].map((step, i) => pluck(ROOTS[bar] + step, 0.9, 0.045, at + i * BEAT)),
      ...[0, 1].map((half) => pluck(MELODY[2 * bar + half], 1.6, 0.05, at + 3 * half * BEAT, 'sine')),
    ]),
  ),
  night: waves.concat(
    eachBar((bar, at) => [
      ...[0, 0, 12, 0, 7, 12].map((step, i) => pluck(ROOTS[bar] - 12 + step, 0.4, 0.14, at + i * BEAT)),
      ...[0, 2.5, 3, 5].map((beat): Note => ['sine', 130, 45, 0.25, 0.22, at + beat * BEAT]),
      pluck(MELODY[2 * bar] - 12, 1.7, 0.025, at, 'sawtooth'),
    ]),
  ),
};

const RATE = 22_050;
const hiss = new AudioBuffer({ length: RATE, sampleRate: RATE });
hiss.copyToChannel(
  Float32Array.from({ length: RATE }, () => 2 * Math.random() - 1),
  0,
);

export function render(
  notes: Note[],
  seconds = Math.max(...notes.map(([, , , length, , at = 0]) => at + length)),
): Promise<AudioBuffer> {
  const context = new OfflineAudioContext(1, Math.ceil(seconds * RATE), RATE);
  for (const [wave, from, to, length, volume, at = 0, attack = 0.005] of notes) {
    const source =
      wave === 'noise'
        ? new AudioBufferSourceNode(context, { buffer: hiss, loop: true })
        : new OscillatorNode(context, { type: wave });
    const filter = new BiquadFilterNode(context, { frequency: 1600 });
    const { frequency } = source instanceof OscillatorNode ? source : filter;
    frequency.setValueAtTime(from, at).exponentialRampToValueAtTime(to, at + length);
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain
      .setValueAtTime(0, at)
      .linearRampToValueAtTime(volume, at + attack)
      .exponentialRampToValueAtTime(0.002, at + length);
    source.connect(filter).connect(envelope).connect(context.destination);
    source.start(at);
    source.stop(at + length);
  }
  return context.startRendering();
}
