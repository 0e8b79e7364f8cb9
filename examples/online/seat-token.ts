// With no logins, a page makes up a secret, which its server takes as the account: `admit: ({ token }) => ({ account: token })`.

/** More closed tabs than a game has seats are not worth remembering. */
const MAX_SPARE = 4;

/**
 * Each open tab has a secret of its own, so that two can play side by side, and keeps it through a reload. A tab that
 * closes leaves its secret to the next, so that opening the link again gives the same seat and not one more.
 */
export function seatToken(game: string): string {
  const key = `${game}.seat`;
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join('-');
  try {
    const spare = (): string[] => localStorage.getItem(key)?.split(' ').filter(Boolean) ?? [];
    const token = sessionStorage.getItem(key) ?? spare().at(-1) ?? fresh;
    const setSpare = (isSpare: boolean): void => {
      const others = spare().filter((other) => other !== token);
      localStorage.setItem(key, (isSpare ? [...others, token] : others).slice(-MAX_SPARE).join(' '));
    };
    sessionStorage.setItem(key, token);
    setSpare(false);
    addEventListener('pageshow', () => setSpare(false));
    addEventListener('pagehide', () => setSpare(true));
    return token;
  } catch {
    // The browser forbids storage, so a reload makes a new player.
    return fresh;
  }
}
