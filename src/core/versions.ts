// A game's versions. `renamed` says, for each version, which names that version changed or dropped.
import { checkInteger, checkRecord, refuse } from './checks.ts';
import { ShoalError } from './errors.ts';
import { hashText } from './math/random.ts';
import type { Schema } from './schema.ts';

/** For each version, what it changed: the name before, and the name after or `null` for what it dropped. */
export type Renamed = Readonly<Record<number, Readonly<Record<string, string | null>>>>;

declare module './settings.ts' {
  interface GameConfig {
    readonly version: number;
    readonly renamed?: Renamed;
    migrate?(world: never, from: number, old: never): void;
  }
}

export const MAX_VERSION = 2 ** 31 - 1;

export type RenamedLines = ReadonlyMap<string, string | null>;

export function checkVersions(version: number, renamed: Renamed, migrate: unknown): void {
  checkInteger('"version"', version, 1, MAX_VERSION);
  if (migrate !== undefined && typeof migrate !== 'function') refuse('"migrate"', 'a function', migrate);
  checkRecord('"renamed"', renamed, "an object such as { 2: { Foe: 'Enemy' } }");
  for (const [key, lines] of Object.entries(renamed)) {
    if (!/^[1-9]\d*$/.test(key) || Number(key) < 2 || Number(key) > version) {
      const rule = `Its keys are the versions that made the changes, from 2 up to "version", which is ${version}.`;
      throw new ShoalError('INVALID_DEFINITION', `"renamed" has the key "${key}". ${rule}`);
    }
    checkRecord(`renamed[${key}]`, lines, "an object such as { Foe: 'Enemy' }");
    for (const [before, after] of Object.entries(lines)) {
      if (after !== null && (typeof after !== 'string' || after === ''))
        refuse(`renamed[${key}]['${before}']`, 'a name, or null', after);
    }
  }
}

/** The versions above `from` that changed a name, oldest first. */
export function changesSince(from: number, renamed: Renamed = {}): [version: number, lines: RenamedLines][] {
  return Object.entries(renamed)
    .filter(([version]) => Number(version) > from)
    .map(([version, lines]) => [Number(version), new Map(Object.entries(lines))]);
}

/** Seeds each system's random numbers with its first name, so that a new name does not change them. */
export function systemSeeds({ game, systems }: Schema): Map<string, number> {
  const newestFirst = changesSince(1, game.renamed).reverse();
  // From each system's name at the version that the loop has reached, to its name today.
  let names = new Map(systems.map(({ name }) => [name, name]));
  for (const [version, lines] of newestFirst) {
    const earlier = new Map<string, string>();
    for (const [name, today] of names) {
      const before = [...lines].find(([, after]) => after === name)?.[0];
      // A new system that took over a renamed one's name must not draw the same numbers.
      const isTakenOver = names.has(lines.get(name) ?? '');
      earlier.set(before ?? (isTakenOver ? `${name} of version ${version}` : name), today);
    }
    names = earlier;
  }
  return new Map([...names].map(([first, today]) => [today, hashText(first)]));
}
