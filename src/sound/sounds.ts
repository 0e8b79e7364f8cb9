// Plays a sound for an event. A tick's events arrive together, and each cue plays only the loudest of them, so 500
// deaths are one voice. With every voice taken, a new sound replaces the quietest if it is louder.
import { filters, sound as library, type IMediaInstance, type Sound } from '@pixi/sound';
import type { EventEmitter } from 'pixi.js';
import type { App } from '../browser/app.ts';
import { checkInteger, checkKeys, checkNotNegative, refuse } from '../core/checks.ts';
import type { AnyEventType, EventType } from '../core/definitions/event.ts';
import type { Fields } from '../core/definitions/fields.ts';

/** A sound for one type of event. If the event has the fields `x` and `y`, the sound comes from that point of the world. */
export interface Cue {
  event: AnyEventType;
  /** From `await Assets.load(url)` or `Sound.from`. */
  sound: Sound;
  /** The default is 1. */
  volume?: number;
  /** How many copies of it may play at once. The default is 4. */
  maxVoices?: number;
  /** How far its speed, and so its pitch, varies by chance: 0.1 is a tenth either way. The default is 0. */
  vary?: number;
}

/** What `addSounds` takes besides the cues. */
export interface SoundsOptions {
  /** How many sounds may play at once. The default is 24. */
  maxVoices?: number;
  /** How far beyond the view's edge a sound fades to nothing, in halves of the view. The default is 1. */
  reach?: number;
}

/** An app's sounds. They also end when it is disposed of. */
export interface Sounds {
  /** While true, nothing plays. */
  muted: boolean;
  /** How many sounds are playing. */
  readonly voices: number;
  dispose(): void;
}

interface Placement {
  volume: number;
  /** From −1, left, to 1. */
  pan: number;
}

interface Voice extends Placement {
  cue: Cue;
  instance: IMediaInstance & EventEmitter;
  /** Listens to the instance for as long as that plays this voice. */
  onPause: () => void;
}

/** A browser lets sound start only after one of these. */
const GESTURES = ['pointerup', 'mousedown', 'keydown'];
/** Even a sound at the edge is heard a little by the other ear. */
const MAX_PAN = 0.8;

class Mixer implements Sounds {
  private isMuted = false;
  private started: Voice[] = [];
  private readonly listeners = new AbortController();

  constructor(
    private readonly app: App,
    private readonly options: Required<SoundsOptions>,
  ) {
    const { signal } = this.listeners;
    const wake = (): void => void library.context.audioContext.resume();
    for (const gesture of GESTURES) addEventListener(gesture, wake, { signal, capture: true });
    document.addEventListener('visibilitychange', () => document.hidden && this.stopAll(), { signal });
  }

  get muted(): boolean {
    return this.isMuted;
  }

  set muted(muted: boolean) {
    this.isMuted = muted;
    if (muted) this.stopAll();
  }

  get voices(): number {
    return this.playing.length;
  }

  /**
   * The library ends some instances without an event, as when a `singleInstance` sound starts again, and then reuses
   * them for other sounds. But it always removes their listeners.
   */
  private get playing(): Voice[] {
    this.started = this.started.filter(({ instance, onPause }) => instance.listeners('pause').includes(onPause));
    return this.started;
  }

  add(cue: Cue): void {
    if (!cue.sound.isLoaded && !cue.sound.preload) cue.sound.media.load();
    let loudest: Placement | undefined;
    const playLoudest = (): void => {
      this.play(cue, loudest!);
      loudest = undefined;
    };
    const stop = this.app.on(cue.event as EventType<Fields>, ({ x, y }) => {
      if (this.isMuted || document.hidden || library.context.audioContext.state !== 'running') return;
      const placement = this.place(cue.volume ?? 1, x, y);
      if (!loudest) queueMicrotask(playLoudest);
      if (!loudest || placement.volume > loudest.volume) loudest = placement;
    });
    this.listeners.signal.addEventListener('abort', stop);
  }

  /** A sound is at full volume in the view's middle, at half on its edge, and then fades over `reach`. */
  private place(volume: number, x: number, y: number): Placement {
    if (!Number.isFinite(x + y)) return { volume, pan: 0 };
    const { shot, viewing, drawers } = this.app.picture;
    if (drawers.hides(x, y)) return { volume: 0, pan: 0 };
    const across = (2 * (x - shot.x) * shot.zoom) / viewing.viewport.width;
    const distance = Math.max(Math.abs(across), (2 * Math.abs(y - shot.y) * shot.zoom) / viewing.viewport.height);
    const share = distance <= 1 ? 1 - distance / 2 : Math.max(1 - (distance - 1) / this.options.reach, 0) / 2;
    return { volume: volume * share, pan: MAX_PAN * Math.max(-1, Math.min(across, 1)) };
  }

  private play(cue: Cue, { volume, pan }: Placement): void {
    if (volume === 0 || !cue.sound.isPlayable || !this.makeRoom(cue, volume)) return;
    const speed = 1 + (cue.vary ?? 0) * (2 * Math.random() - 1);
    const instance = cue.sound.play({ volume, speed, filters: [new filters.StereoFilter(pan)] }) as Voice['instance'];
    // The library pauses its sounds when the window loses the focus, and would resume them late and without their pan.
    // A paused instance ignores `stop()`, and the library is in a loop over its instances until the microtask.
    const onPause = (): void => queueMicrotask(() => this.playing.includes(voice) && instance.emit('stop'));
    const voice = { cue, instance, onPause, volume, pan };
    instance.on('pause', onPause);
    this.playing.push(voice);
  }

  private makeRoom(cue: Cue, volume: number): boolean {
    // A `singleInstance` sound makes room by ending its own last voice.
    const all = this.playing.filter((voice) => !(cue.sound.singleInstance && voice.cue.sound === cue.sound));
    const own = all.filter((voice) => voice.cue === cue);
    const rivals = own.length >= (cue.maxVoices ?? 4) ? own : all.length >= this.options.maxVoices ? all : [];
    if (rivals.length === 0) return true;
    const quietest = rivals.reduce((least, voice) => (voice.volume < least.volume ? voice : least));
    if (quietest.volume < volume) quietest.instance.stop();
    return quietest.volume < volume;
  }

  private stopAll(): void {
    for (const { instance } of this.playing) instance.stop();
  }

  dispose(): void {
    this.listeners.abort();
    this.stopAll();
  }
}

function checkCue(cue: Cue, i: number): void {
  const name = `cues[${i}]`;
  const {
    sound,
    volume = 1,
    maxVoices = 1,
    vary = 0,
  } = checkKeys(name, cue, ['event', 'sound', 'volume', 'maxVoices', 'vary']);
  if (typeof sound?.play !== 'function') refuse(`${name}.sound`, 'a Sound of @pixi/sound', sound);
  checkNotNegative(`${name}.volume`, volume);
  checkInteger(`${name}.maxVoices`, maxVoices, 1, 1024);
  if (checkNotNegative(`${name}.vary`, vary) >= 1) refuse(`${name}.vary`, 'below 1', vary);
}

/** Plays sounds for an app's events, from the player's first key, click or touch on, and never in a hidden tab. */
export function addSounds(app: App, cues: readonly Cue[], options: SoundsOptions = {}): Sounds {
  if (typeof app?.on !== 'function') refuse('the app', 'what "await play(…)" gave', app);
  if (!Array.isArray(cues)) refuse('the cues', 'an array such as [{ event: Hit, sound }]', cues);
  cues.forEach(checkCue);
  const { maxVoices = 24, reach = 1 } = checkKeys('addSounds', options, ['maxVoices', 'reach']);
  const mixer = new Mixer(app, {
    maxVoices: checkInteger('"maxVoices"', maxVoices, 1, 1024),
    reach: checkNotNegative('"reach"', reach),
  });
  app.cleanUps.push(() => mixer.dispose());
  try {
    for (const cue of cues) mixer.add(cue);
  } catch (error) {
    mixer.dispose();
    throw error;
  }
  return mixer;
}
