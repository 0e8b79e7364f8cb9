// Each client gets the groups that it watches: the cells around it, what is for everyone, and what is for it alone.
// Nothing is kept of which entities it has, since that follows from the groups that it watched in the last frame.
import { NO_ENTITY } from '../../../core/entities/handles.ts';
import type { World } from '../../../world/world.ts';
import { FrameWriter } from '../../wire/frame.ts';
import type { Connection } from '../connection.ts';
import { writeResources, type Audience, type Bulletin, type Delivery } from '../frames/audience.ts';
import type { Cameras } from '../frames/cameras.ts';
import type { Mirror } from '../frames/mirror.ts';
import type { Notice } from '../frames/notices.ts';
import type { TakenSeat } from '../seats.ts';
import { Grid, type Group, type Window } from './grid.ts';
import { ANYONE, Placement } from './placement.ts';

class Viewer {
  readonly windows: (Window | undefined)[] = [];
  /** The groups of its player and its camera, which it needs wherever it looks. */
  anchors: readonly Group[] = [];
  watched: ReadonlySet<Group> = new Set();
  /** The centre of its view, and whether that was ever its own player or camera. */
  x = 0;
  y = 0;
  hasBeenPlaced = false;
}

/** Rows to be sorted, with room for each row once. */
class RowList {
  private length = 0;
  private readonly rows: Uint32Array;

  constructor(capacity: number) {
    this.rows = new Uint32Array(capacity);
  }

  push(row: number): void {
    this.rows[this.length++] = row;
  }

  takeSorted(): Uint32Array {
    const rows = this.rows.subarray(0, this.length).sort();
    this.length = 0;
    return rows;
  }
}

export class Views implements Audience {
  private readonly grid: Grid | undefined;
  private readonly placement: Placement;
  private readonly viewers = new Map<Connection, Viewer>();
  private bulletin!: Bulletin;
  // For the client whose delivery is being made.
  private readonly writer = new FrameWriter();
  private readonly reliable: RowList;
  private readonly loose: RowList;
  /** By row, the last delivery that looked at it, and the last that it entered the view in. */
  private readonly judgedIn: Float64Array;
  private readonly enteredIn: Float64Array;
  private delivery = 0;

  /** `tellsDeaths` says that clients tell an entity that has left their view from one that has died. */
  constructor(
    private readonly world: World,
    private readonly mirror: Mirror,
    private readonly cameras: Cameras,
    private readonly tellsDeaths: boolean,
  ) {
    const { schema, table } = world.simulation.context;
    const size = schema.game.replicate?.view;
    this.grid = size && new Grid(size);
    this.placement = new Placement(world, mirror, this.grid);
    [this.reliable, this.loose] = [0, 1].map(() => new RowList(table.capacity));
    [this.judgedIn, this.enteredIn] = [0, 1].map(() => new Float64Array(table.capacity));
  }

  beginFrame(bulletin: Bulletin): void {
    this.bulletin = bulletin;
    for (const [connection, { watched }] of this.viewers) {
      if (connection.isOpen) continue;
      this.viewers.delete(connection);
      for (const group of watched) this.release(group);
    }
    this.placement.update();
  }

  deliveryFor(seat: TakenSeat): Delivery {
    const { mirror, writer, bulletin } = this;
    const { connection, client } = seat;
    let viewer = this.viewers.get(connection);
    if (!viewer) this.viewers.set(connection, (viewer = new Viewer()));
    const before = viewer.watched;
    this.follow(viewer, seat);
    this.delivery++;
    this.select(client, before, viewer.watched);

    for (const row of this.reliable.takeSorted()) {
      if (this.enteredIn[row] === this.delivery) mirror.writeWhole(writer, row);
      else mirror.writeNews(writer, row);
    }
    writeResources(writer, bulletin, !connection.isWelcomed);
    for (const notice of bulletin.notices)
      if (this.hears(client, viewer, notice)) writer.events.next().raw(notice.bytes);
    return {
      frame: writer.isEmpty && connection.isWelcomed ? undefined : writer.take(bulletin.tick),
      loose: mirror.poses.looseMessages(this.loose.takeSorted(), bulletin.tick, connection.link.maxBytes),
    };
  }

  /** Centres a view on its client's camera or player. With neither it stays, or has what a newcomer's page shows. */
  private follow(viewer: Viewer, { client, player }: TakenSeat): void {
    const { grid, placement, cameras } = this;
    const own = [cameras.best.get(client), player === NO_ENTITY ? undefined : this.world.rowOf(player)].filter(
      (row) => row !== undefined,
    );
    if (own.some((row) => this.centreOn(viewer, row))) viewer.hasBeenPlaced = true;
    else if (!viewer.hasBeenPlaced && !this.centreOn(viewer, cameras.best.get(0))) this.centreOnBounds(viewer);

    const anchors = own.map((row) => placement.groups[row]).filter(({ level }) => level >= 0);
    const hasMoved = grid?.moveWindows(viewer.windows, viewer.x, viewer.y);
    const keepsAnchors =
      anchors.every((group) => viewer.watched.has(group)) && viewer.anchors.every((group) => anchors.includes(group));
    if (viewer.watched.size > 0 && !hasMoved && keepsAnchors) return;
    const watched = new Set(grid?.cellsIn(viewer.windows)).add(placement.everyone).add(placement.personalTo(client));
    viewer.anchors = anchors.filter((group) => !watched.has(group));
    for (const group of viewer.anchors) watched.add(group);
    viewer.watched = watched;
  }

  private centreOn(viewer: Viewer, row: number | undefined): boolean {
    const position = row === undefined ? undefined : this.placement.extents.positionOf(row);
    if (!position || !Number.isFinite(position.x[row!] + position.y[row!])) return false;
    viewer.x = position.x[row!];
    viewer.y = position.y[row!];
    return true;
  }

  private centreOnBounds(viewer: Viewer): void {
    const { minX = 0, maxX = 0, minY = 0, maxY = 0 } = this.world.simulation.context.schema.game.bounds ?? {};
    viewer.x = (minX + maxX) / 2;
    viewer.y = (minY + maxY) / 2;
  }

  /** Lists the rows that a client must hear of, and writes those that it loses. */
  private select(client: number, before: ReadonlySet<Group>, now: ReadonlySet<Group>): void {
    const { readers } = this.placement;
    const judge = (rows: readonly number[]): void => rows.forEach((row) => this.judge(row, client, before, now));
    for (const group of now) {
      const isNew = before !== now && !before.has(group);
      if (isNew) {
        group.watchers++;
        judge(group.members);
      }
      if (!group.isActive) continue;
      judge(group.crossings);
      if (isNew) continue;
      for (const row of group.news) if (mayRead(readers[row], client)) this.reliable.push(row);
      for (const row of group.loose) if (mayRead(readers[row], client)) this.loose.push(row);
    }
    if (before === now) return;
    for (const group of before) {
      if (now.has(group)) continue;
      judge(group.members);
      judge(group.crossings);
      this.release(group);
    }
  }

  /** For a row that may have come into a client's view or gone out of it. */
  private judge(row: number, client: number, before: ReadonlySet<Group>, now: ReadonlySet<Group>): void {
    const { mirror, placement, writer, delivery } = this;
    if (this.judgedIn[row] === delivery) return;
    this.judgedIn[row] = delivery;
    const had = before.has(placement.groupsBefore[row]) && mayRead(placement.readersBefore[row], client);
    const has = now.has(placement.groups[row]) && mayRead(placement.readers[row], client);
    const keeps = had && has && !mirror.isReplaced(row);
    if (had && !keeps) {
      (this.tellsDeaths && !mirror.hasDied(row) ? writer.hidden : writer.removed).next().u32(mirror.knownBefore[row]);
    }
    if (has && !keeps) {
      this.enteredIn[row] = delivery;
      this.reliable.push(row);
    } else if (keeps && mirror.marks[row] !== 0) {
      if (mirror.hasNews(row)) this.reliable.push(row);
      if (mirror.poses.isSentLoose(row)) this.loose.push(row);
    }
  }

  private hears(client: number, { x, y }: Viewer, { recipient, place }: Notice): boolean {
    const { grid } = this;
    if (!mayRead(recipient, client)) return false;
    return !place || !grid || (Math.abs(place.x - x) <= grid.halfWidth && Math.abs(place.y - y) <= grid.halfHeight);
  }

  private release(group: Group): void {
    group.watchers--;
    // An active group is pruned when its frame is over, since other clients have yet to read its lists.
    if (!group.isActive) this.placement.prune(group);
  }
}

const mayRead = (reader: number, client: number): boolean => reader === ANYONE || reader === client;
