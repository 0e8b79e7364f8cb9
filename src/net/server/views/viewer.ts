// One connection's view: where it is, which groups it watches, and the frame that is being written for it.
import type { Visibility } from '../../../features/gameplay/replication/visibility.ts';
import type { World } from '../../../world/world.ts';
import { FrameWriter } from '../../wire/frame.ts';
import type { Connection } from '../connection.ts';
import type { Cameras } from '../frames/cameras.ts';
import { ALL_TEAMS, type Notice } from '../frames/notices.ts';
import type { TakenSeat } from '../seats.ts';
import type { Window } from './grid.ts';
import { EVERYONE, NOWHERE } from './groups.ts';
import { ANYONE, type Placement } from './placement.ts';

export class Viewer {
  readonly client: number;
  readonly connection: Connection;
  readonly frame = new FrameWriter();
  /** The rows whose poses go loose. */
  readonly loose: number[] = [];
  /** A link that neither loses nor holds back anything gains nothing from loose poses, and is spared a message. */
  takesPosesInFrame = false;
  /** In a game with `replicate.fog`: the team that it sees as, and what tells its client of that team's fog. */
  team: number | undefined;
  fogFeed: ReturnType<Visibility['feed']> | undefined;
  private readonly windows: (Window | undefined)[] = [];
  /** Its player's cell, if that lies outside the windows. */
  private anchor = NOWHERE;
  /** The centre, and whether that has ever been its own player or camera. */
  private x = 0;
  private y = 0;
  private hasBeenPlaced = false;

  constructor(
    readonly bit: number,
    { client, connection }: TakenSeat,
    private readonly world: World,
    private readonly placement: Placement,
  ) {
    this.client = client;
    this.connection = connection;
    this.watchAllButCells(true);
  }

  /** Centres on its client's camera, or else its player. With neither it stays, or has what a newcomer's page shows. */
  follow({ player }: TakenSeat, cameras: Cameras): void {
    const { grid, groups } = this.placement;
    const { link } = this.connection;
    this.takesPosesInFrame = link.reliable && link.buffered === 0;
    if (!grid) return;
    const playerRow = this.world.rowOf(player);
    if (this.centreOn(cameras.best.get(this.client)) || this.centreOn(playerRow)) this.hasBeenPlaced = true;
    else if (!this.hasBeenPlaced && !this.centreOn(cameras.best.get(0))) this.centreOnBounds();

    if (this.anchor !== NOWHERE) groups.setWatched(this.anchor, this.bit, false);
    grid.moveWindows(this.bit, this.windows, this.x, this.y);
    const group = playerRow < 0 ? NOWHERE : groups.of[playerRow];
    this.anchor = grid.cellOf(group) && !grid.isInWindows(group, this.windows) ? group : NOWHERE;
    if (this.anchor !== NOWHERE) groups.setWatched(this.anchor, this.bit, true);
  }

  hears({ recipient, place, teams }: Notice): boolean {
    const { grid } = this.placement;
    if (recipient !== ANYONE && recipient !== this.client) return false;
    if (teams !== ALL_TEAMS && (this.team === undefined || (teams & (1 << this.team)) === 0)) return false;
    if (!place || !grid) return true;
    return Math.abs(place.x - this.x) <= grid.halfWidth && Math.abs(place.y - this.y) <= grid.halfHeight;
  }

  close(): void {
    this.watchAllButCells(false);
    this.placement.groups.setWatched(this.anchor, this.bit, false);
    this.placement.grid?.closeWindows(this.bit, this.windows);
  }

  private watchAllButCells(isWatched: boolean): void {
    const { placement, bit, client } = this;
    for (const group of [EVERYONE, placement.personalTo(client)]) placement.groups.setWatched(group, bit, isWatched);
  }

  private centreOn(row = -1): boolean {
    const position = row < 0 ? undefined : this.placement.extents.positionOf(row);
    if (!position || !Number.isFinite(position.x[row] + position.y[row])) return false;
    this.x = position.x[row];
    this.y = position.y[row];
    return true;
  }

  private centreOnBounds(): void {
    const { minX = 0, maxX = 0, minY = 0, maxY = 0 } = this.world.simulation.context.schema.game.bounds ?? {};
    this.x = (minX + maxX) / 2;
    this.y = (minY + maxY) / 2;
  }
}
