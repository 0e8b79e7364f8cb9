// What a player is told when the game cannot go on, and what they can do about it.
import type { ErrorCode } from 'shoal-engine';
import markup from './trouble.html?raw';

type Cause = ErrorCode | 'CONTEXT_LOST';

const OUTDATED = ['The game has changed', 'The server runs another version. Trying again fetches it.'];
const WORDS: Partial<Record<Cause, string[]>> = {
  SERVER_FULL: ['This sea is full', 'All four ships are taken. One is free as soon as a player leaves.'],
  DISCONNECTED: ['Connection lost', 'The server does not answer. It may be down, or this device may be offline.'],
  GAME_MISMATCH: OUTDATED,
  PROTOCOL_MISMATCH: OUTDATED,
  MEMORY: ['Not enough memory', 'Even a small swarm does not fit. Close other tabs and apps, and try again.'],
  CONTEXT_LOST: ['The picture was lost', 'The device has taken its graphics away. They may come back in a moment.'],
};
const OTHERWISE = ['The game has stopped', 'Something went wrong that is no fault of yours.'];

export const canExplain = (cause: Cause): boolean => cause in WORDS;

/** Covers the game and its menus. `message` is for a developer. Returns a function that uncovers them. */
export function showTrouble({ code, message }: { code: Cause; message: string }, online: boolean): () => void {
  const root = Object.assign(document.createElement('div'), { className: 'menus trouble', innerHTML: markup });
  root.classList.toggle('online', online);
  const [heading, advice] = WORDS[code] ?? OTHERWISE;
  root.querySelector('h2')!.textContent = heading;
  root.querySelector('.advice')!.textContent = advice;
  root.querySelector('.reason')!.textContent = message;
  root.querySelector<HTMLElement>('[data-action=again]')!.onclick = () => location.reload();
  root.querySelector<HTMLElement>('[data-action=alone]')!.onclick = () => location.assign('?players=1');
  document.querySelector('.trouble')?.remove();
  document.body.append(root);
  return () => root.remove();
}
