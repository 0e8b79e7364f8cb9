// Which viewers may be shown each row, by their teams. Like the groups, it keeps the last frame's answer beside this
// one's, so that what a client has follows from that.
import { ShoalError } from '../../../core/errors.ts';
import type { ClientFog } from '../../../features/gameplay/replication/options.ts';
import { visibilityOf, type Visibility } from '../../../features/gameplay/replication/visibility.ts';
import type { World } from '../../../world/world.ts';
import { ALL_TEAMS } from '../frames/notices.ts';
import type { Mirror } from '../frames/mirror.ts';
import type { Viewer } from './viewer.ts';

const TEAM_BITS = 16;

/** Who may be shown each row, in one frame. */
class Shown {
  readonly teamsByRow: Uint16Array;
  /** For each word of the viewers' bits and each team, those viewers who see as that team. */
  viewers: number[] = [];

  constructor(capacity: number) {
    this.teamsByRow = new Uint16Array(capacity);
  }

  /** One word of the bits of the viewers who may be shown a row. */
  maskOf(row: number, word: number): number {
    let [teams, mask] = [this.teamsByRow[row], 0];
    if (teams === ALL_TEAMS) return -1;
    for (let at = word * TEAM_BITS; teams !== 0; teams >>= 1, at++) if (teams & 1) mask |= this.viewers[at];
    return mask;
  }
}

export class Fog {
  now: Shown;
  before: Shown;
  readonly visibility: Visibility;

  constructor(
    private readonly world: World,
    private readonly options: ClientFog<World>,
    private readonly mirror: Mirror,
  ) {
    const visibility = visibilityOf(world.simulation);
    if (!visibility) {
      throw new ShoalError('INVALID_DEFINITION', 'replicate.fog needs the plugin "vision". List it under "plugins".');
    }
    this.visibility = visibility;
    [this.now, this.before] = [0, 1].map(() => new Shown(world.simulation.context.table.capacity));
  }

  /** Begins a frame. Calls `onChange` with each replicated row that may have other viewers than in the last. */
  update(viewers: Iterable<Viewer>, onChange: (row: number) => void): void {
    const [before, now] = ([this.before, this.now] = [this.now, this.before]);
    const { known, rowCount } = this.mirror;
    now.viewers = [];
    for (const viewer of viewers) {
      this.updateTeam(viewer);
      if (viewer.team !== undefined) now.viewers[(viewer.bit >> 5) * TEAM_BITS + viewer.team] |= 1 << viewer.bit;
    }
    const haveTeamsChanged = now.viewers.join() !== before.viewers.join();
    const [teams, teamsBefore] = [now.teamsByRow, before.teamsByRow];
    teams.set(this.visibility.shownTo().subarray(0, rowCount));
    for (let row = 0; row < rowCount; row++) {
      const hasChanged = teams[row] !== teamsBefore[row] || (haveTeamsChanged && teams[row] !== ALL_TEAMS);
      if (hasChanged && known[row] !== 0) onChange(row);
    }
  }

  /** Also writes what its team sees and has explored into the viewer's frame, for its page to draw. */
  private updateTeam(viewer: Viewer): void {
    const given = this.options.teamOf(this.world, viewer.client) ?? -1;
    viewer.team = Number.isInteger(given) && given >= 0 && given < this.visibility.teams ? given : undefined;
    if (viewer.team !== undefined) (viewer.fogFeed ??= this.visibility.feed()).write(viewer.frame.fog, viewer.team);
  }
}
