// Plays the game's events, and the music for the time of day.
import { Sound, sound as library } from '@pixi/sound';
import type { App } from 'shoal-engine/browser';
import { addSounds } from 'shoal-engine/sound';
import { MUSIC, MUSIC_SECONDS, NOISES, render } from '../art/sounds.ts';
import { Heard } from '../rules/siege.ts';
import { byId, onPress } from './dom.ts';
import { recall, remember } from './preferences.ts';

const STINGS: Record<string, string> = { night: 'dusk', dawn: 'dawn', won: 'won', lost: 'lost' };
const TUNES: Record<string, string> = { title: 'day', day: 'day', dawn: 'day', night: 'night' };

async function renderAll<Notes>(
  all: Record<string, Notes>,
  make: (notes: Notes) => Promise<AudioBuffer>,
): Promise<Record<string, Sound>> {
  const made = Object.entries(all).map(async ([name, notes]) => [
    name,
    Sound.from({ source: await make(notes), preload: true }),
  ]);
  return Object.fromEntries(await Promise.all(made));
}

/** Resolves to a function that hears each change of screen. */
export async function startAudio(app: App): Promise<(screen: string, previous: string) => void> {
  const noises = await renderAll(NOISES, render);
  const music = await renderAll(MUSIC, (notes) => render(notes, MUSIC_SECONDS));
  const cues = Object.entries(Heard).map(([name, event]) => ({ event, sound: noises[name], vary: 0.08, maxVoices: 3 }));
  const sounds = addSounds(app, cues);

  const mute = (muted: boolean): void => {
    sounds.muted = muted;
    remember('muted', muted);
    library.context.muted = muted || document.hidden;
    library.context.refresh();
    byId('mute').ariaPressed = String(muted);
  };
  mute(recall('muted') ?? false);
  onPress({ mute: () => mute(!sounds.muted) });
  document.addEventListener('visibilitychange', () => mute(sounds.muted));

  return (screen, previous) => {
    if (previous !== 'paused') void noises[STINGS[screen]]?.play();
    for (const [name, tune] of Object.entries(music)) {
      if (name !== TUNES[screen]) tune.stop();
      else if (!tune.isPlaying) void tune.play({ loop: true });
    }
  };
}
