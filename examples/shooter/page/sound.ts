// Every sound is a sweep of an oscillator or of filtered noise, and the music is a few of those on a loop. All of it
// goes through one echo, which puts it under water.
import { NOISES, type NoiseName } from '../rules/match.ts';

interface Note {
  wave: OscillatorType | 'noise';
  /** Hertz, at the start and at the end. */
  from: number;
  to?: number;
  seconds: number;
  volume: number;
  /** Seconds before it starts. */
  delay?: number;
}

const hertz = (semitonesFromA: number): number => 440 * 2 ** (semitonesFromA / 12);

const tune = (beat: number, ...pitches: number[]): Note[] =>
  pitches.map((pitch, i) => ({
    wave: 'triangle',
    from: hertz(pitch),
    seconds: 3 * beat,
    volume: 0.2,
    delay: i * beat,
  }));

const NOTES: Record<NoiseName, Note[]> = {
  shot: [{ wave: 'triangle', from: 1100, to: 260, seconds: 0.09, volume: 0.06 }],
  spit: [{ wave: 'sine', from: 180, to: 520, seconds: 0.14, volume: 0.12 }],
  pop: [{ wave: 'sine', from: 900, to: 2300, seconds: 0.05, volume: 0.05 }],
  burst: [
    { wave: 'noise', from: 2400, to: 140, seconds: 0.35, volume: 0.3 },
    { wave: 'sine', from: 200, to: 45, seconds: 0.25, volume: 0.3 },
  ],
  blast: [
    { wave: 'noise', from: 1600, to: 50, seconds: 1.4, volume: 0.6 },
    { wave: 'sine', from: 110, to: 24, seconds: 1.1, volume: 0.6 },
  ],
  hurt: [{ wave: 'sawtooth', from: 170, to: 60, seconds: 0.16, volume: 0.18 }],
  pulse: [
    { wave: 'sine', from: 1320, to: 1240, seconds: 1.3, volume: 0.22 },
    { wave: 'noise', from: 200, to: 5000, seconds: 0.7, volume: 0.3 },
  ],
  gift: tune(0.06, 3, 7, 10, 15),
  roar: [41, 44, 62].map((from) => ({ wave: 'sawtooth', from: 2 * from, to: from, seconds: 2.6, volume: 0.16 })),
  lost: tune(0.28, 0, -5, -9, -12),
  won: tune(0.14, -9, -5, -2, 3, 7, 10, 15),
};

const BEAT_SECONDS = 0.24;
/** The root of each bar, and the steps above it that the bar's eight beats play. */
const ROOTS = [-24, -24, -28, -26];
const STEPS = [12, 19, 24, 26, 31, 24, 19, 26];
/** The same sound is not started twice within this many seconds. */
const SHORTEST_GAP = 0.05;

export class Sound {
  private readonly context = new AudioContext();
  private readonly input = new GainNode(this.context, { gain: 0.7 });
  private readonly hiss = new AudioBuffer({ length: 2 * 44_100, sampleRate: 44_100 });
  private readonly lastPlayed = NOISES.map(() => -Infinity);
  private beat = 0;
  private silenced = false;

  constructor() {
    const { context, input } = this;
    this.hiss.copyToChannel(
      Float32Array.from({ length: this.hiss.length }, () => 2 * Math.random() - 1),
      0,
    );
    const limiter = new DynamicsCompressorNode(context);
    const echo = new DelayNode(context, { delayTime: 1.5 * BEAT_SECONDS });
    const murk = new BiquadFilterNode(context, { frequency: 1100 });
    input
      .connect(echo)
      .connect(murk)
      .connect(new GainNode(context, { gain: 0.36 }))
      .connect(input);
    input.connect(limiter).connect(context.destination);
    setInterval(() => this.playBeat(), 1000 * BEAT_SECONDS);
    // Browsers allow sound only once the user has pressed something.
    for (const type of ['keydown', 'pointerup', 'gamepadconnected']) addEventListener(type, () => this.wake());
    document.addEventListener('visibilitychange', () => this.wake());
  }

  get muted(): boolean {
    return this.silenced;
  }

  set muted(muted: boolean) {
    this.silenced = muted;
    this.wake();
  }

  /** `kind` is an index into `NOISES`. */
  play(kind: number): void {
    const now = this.context.currentTime;
    if (now - this.lastPlayed[kind] < SHORTEST_GAP) return;
    this.lastPlayed[kind] = now;
    for (const note of NOTES[NOISES[kind]]) this.start(note, NOISES[kind] === 'pop' ? 700 : 20);
  }

  private wake(): void {
    void (this.silenced || document.hidden ? this.context.suspend() : this.context.resume());
  }

  private playBeat(): void {
    const [bar, step] = [Math.floor(this.beat / STEPS.length / 2), this.beat++ % STEPS.length];
    const root = ROOTS[bar % ROOTS.length];
    this.start({ wave: 'sine', from: hertz(root + STEPS[step]), seconds: 0.6, volume: 0.05 });
    if (step % 3 === 0) this.start({ wave: 'triangle', from: hertz(root - 12), seconds: 0.9, volume: 0.2 });
  }

  /** The pitch is off by up to `cents`, so that repeats differ. */
  private start({ wave, from, to = from, seconds, volume, delay = 0 }: Note, cents = 0): void {
    const { context } = this;
    if (context.state !== 'running') return;
    const [begin, end] = [context.currentTime + delay, context.currentTime + delay + seconds];
    const source =
      wave === 'noise'
        ? new AudioBufferSourceNode(context, { buffer: this.hiss })
        : new OscillatorNode(context, { type: wave, detune: cents * (2 * Math.random() - 1) });
    const voice = source instanceof OscillatorNode ? source : source.connect(new BiquadFilterNode(context));
    (voice as OscillatorNode).frequency.setValueAtTime(from, begin).exponentialRampToValueAtTime(to, end);
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(0, begin).linearRampToValueAtTime(volume, begin + 0.008);
    envelope.gain.exponentialRampToValueAtTime(0.001, end);
    voice.connect(envelope).connect(this.input);
    source.start(begin);
    source.stop(end);
  }
}
