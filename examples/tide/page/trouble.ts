// The screen that says why the game has stopped, or is not connected, and what the player can do about it.
import { ShoalError } from 'shoal-engine';
import type { App } from 'shoal-engine/browser';
import type { Level } from 'shoal-engine/levels';
import { wordsFor, type Words } from '../../online/words.ts';
import type { Options } from '../game.ts';
import { byId, onPress, show } from './dom.ts';

const OWN_WORDS = {
  full: { heading: 'The island is full', advice: 'You will join as soon as one of its four keepers leaves.' },
  overloaded: {
    heading: 'This device cannot keep up',
    advice: 'Ask the others to pause and choose a smaller horde, and then try again.',
  },
};

function say({ heading, advice }: Words, again: () => void): void {
  show({ heading, advice });
  onPress({ again });
  byId('trouble').hidden = false;
  if (!byId('trouble').contains(document.activeElement)) byId('again').focus();
}

export function explain(error: Error): void {
  const isMemory = error instanceof ShoalError && error.code === 'MEMORY';
  if (!isMemory) console.error(error);
  const words = isMemory
    ? { heading: 'Too little memory', advice: 'Close other tabs and apps. In co-op, the host can set a smaller horde.' }
    : { heading: 'The game has stopped', advice: 'Your saved games are safe.' };
  byId('alone').hidden = true;
  say(words, () => location.reload());
}

export function watchConnection(app: App<Options>, level: Level): void {
  const { connection } = app;
  connection?.onChange(({ state }) => {
    document.body.classList.toggle('online', state !== 'alone');
    byId('trouble').hidden = state !== 'offline';
    if (state !== 'offline') return;
    const words = wordsFor(connection, OWN_WORDS);
    say(words, () => (words.needsReload ? location.reload() : connection.retry()));
  });
  onPress({ alone: () => connection!.playAlone({ level }) });
}
