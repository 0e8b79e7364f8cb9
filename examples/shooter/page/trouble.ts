// What a player is told when the game cannot go on, and what they can do about it.
import type { ErrorCode } from 'shoal-engine';
import type { ServerConnection } from 'shoal-engine/browser';
import { wordsFor, type Words } from '../../online/words.ts';
import markup from './trouble.html?raw';

type Cause = ErrorCode | 'CONTEXT_LOST';

const WORDS: Partial<Record<Cause, Words>> = {
  MEMORY: {
    heading: 'Not enough memory',
    advice: 'Even a small swarm does not fit. Close other tabs and apps, and try again.',
  },
  CONTEXT_LOST: {
    heading: 'The picture was lost',
    advice: 'The device has taken its graphics away. They may come back in a moment.',
  },
};
const OTHERWISE = { heading: 'The game has stopped', advice: 'Something went wrong that is no fault of yours.' };
const FULL = {
  heading: 'This sea is full',
  advice: 'All four ships are taken. One is free as soon as a player leaves.',
};

const reload = (): void => location.reload();

export const canExplain = (cause: Cause): boolean => cause in WORDS;

/** Covers the game and its menus. `message` is for a developer. Returns a function that uncovers them. */
function cover({ heading, advice }: Words, message: string, again: () => void, alone?: () => void): () => void {
  const root = Object.assign(document.createElement('div'), { className: 'menus trouble', innerHTML: markup });
  root.classList.toggle('online', alone !== undefined);
  root.querySelector('h2')!.textContent = heading;
  root.querySelector('.advice')!.textContent = advice;
  root.querySelector('.reason')!.textContent = message;
  root.querySelector<HTMLElement>('[data-action=again]')!.onclick = again;
  root.querySelector<HTMLElement>('[data-action=alone]')!.onclick = alone ?? null;
  document.querySelector('.trouble')?.remove();
  document.body.append(root);
  return () => root.remove();
}

export function showTrouble({ code, message }: { code: Cause; message: string }): () => void {
  return cover(WORDS[code] ?? OTHERWISE, message, reload);
}

/** Covers the game for as long as the page is offline. Neither button loads a page, since its server may be gone. */
export function watchConnection(connection: ServerConnection): void {
  let uncover: (() => void) | undefined;
  connection.onChange(({ error }) => {
    uncover?.();
    if (!error) return;
    const words = wordsFor(connection, { full: FULL });
    const again = words.needsReload ? reload : () => connection.retry();
    uncover = cover(words, error.message, again, () => void connection.playAlone());
  });
}
