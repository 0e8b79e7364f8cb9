// A world's settings and its game's configuration. Both are plain data, and the same on every thread.

/** A world's options, checked and with their defaults filled in. A feature adds its own, with `declare module`. */
export interface Settings {
  capacity: number;
  threads: number;
  seed: number;
  maxEvents: number;
  maxCommandBytes: number;
  timeoutMs: number;
  check: boolean;
  /** Which version of the rules it runs under: `RULES`, unless it replays an older recording. */
  rules: number;
  /** Under `play`, the page's address, which a worker cannot find out. Files hold addresses relative to it. */
  pageUrl?: string;
}

/** Goes up with each release that changes what a correct game computes. CHANGELOG.md says what did. */
export const RULES = 3;

/** The options of a game. A feature adds its own to this interface, with `declare module`. */
export interface GameConfig {
  readonly dimensions: 2 | 3;
  readonly tickRate: number;
}
