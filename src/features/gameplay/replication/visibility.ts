// Which teams see what, as a server asks it. The plugin `vision` answers, and a game without it hides nothing.
import type { WireReader, WireWriter } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';

/** A set of teams is a number with one bit for each team. */
export interface Visibility {
  /** How many teams there are, at most 15. */
  readonly teams: number;
  /**
   * For each row, the teams that may be shown it: 0xffff if no `Sight` is on it or above it, and never a team that is
   * not shown its parent. Each call works this out again, so ask once for a frame.
   */
  shownTo(): Uint16Array;
  /** The teams that see a point of the world. */
  teamsSeeing(x: number, y: number): number;
  /** Keeps one client's fog up to date. Each `write` has what has changed since the last, which is often nothing. */
  feed(): { write(out: WireWriter, team: number): void };
  /** On the client, takes each write that was not empty, once and in order. What a server sends may be anything. */
  receive(from: WireReader, malformed: (problem: string) => never): void;
}

declare module '../../../core/plugins/plugin.ts' {
  interface PluginParts<State> {
    visibility?(state: State): Visibility;
  }
}

export function visibilityOf(simulation: Simulation): Visibility | undefined {
  let found: Visibility | undefined;
  simulation.eachPlugin((plugin, state) => (found ??= plugin.visibility?.(state)));
  return found;
}
