// Each client gets the groups that it watches: the cells around it, what is for everyone, and what is for it alone.
// Nothing is kept of which entities it has, since that follows from the groups as they were in the last frame.
// One pass over the rows that have news writes every client's frame, so the work grows with what is sent.
import type { World } from '../../../world/world.ts';
import type { Connection } from '../connection.ts';
import { writeResources, type Audience, type Bulletin, type Delivery } from '../frames/audience.ts';
import type { Cameras } from '../frames/cameras.ts';
import type { Mirror } from '../frames/mirror.ts';
import type { TakenSeat } from '../seats.ts';
import type { Fog } from './fog.ts';
import { Grid } from './grid.ts';
import { Groups } from './groups.ts';
import { ANYONE, Placement } from './placement.ts';
import { Viewer } from './viewer.ts';

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

export class Views implements Audience {
  private readonly groups: Groups;
  private readonly grid: Grid | undefined;
  private readonly placement: Placement;
  /** By the bit that stands for each among a group's watchers. */
  private readonly viewers: (Viewer | undefined)[] = [];
  private readonly byConnection = new Map<Connection, Viewer>();
  private readonly byClient = new Map<number, Viewer>();
  private bulletin!: Bulletin;

  constructor(
    private readonly world: World,
    private readonly mirror: Mirror,
    private readonly cameras: Cameras,
    private readonly fog: Fog | undefined,
  ) {
    const { schema, table } = world.simulation.context;
    const size = schema.game.replicate?.view;
    this.groups = new Groups(table.capacity);
    this.grid = size && new Grid(this.groups, size);
    this.placement = new Placement(world, mirror, this.groups, this.grid);
  }

  beginFrame(bulletin: Bulletin, seats: readonly TakenSeat[]): void {
    const { placement, groups, mirror } = this;
    this.bulletin = bulletin;
    for (const [{ isOpen, isWelcomed }, viewer] of this.byConnection)
      if (!isOpen || !isWelcomed) this.removeViewer(viewer);
    placement.update();
    for (const seat of seats) (this.byConnection.get(seat.connection) ?? this.enrol(seat)).follow(seat, this.cameras);
    for (const group of groups.rewatched) groups.forEachMember(group, placement.markCrossing);
    this.fog?.update(this.byConnection.values(), placement.markCrossing);

    // Poses are listed by ascending row, so the two lists are merged.
    const { touched } = mirror;
    const crossing = placement.crossingRows();
    for (let i = 0, j = 0; i < touched.length || j < crossing.length;) {
      if (j === crossing.length || (i < touched.length && touched[i] < crossing[j])) this.sendChanges(touched[i++]);
      else {
        if (i < touched.length && touched[i] === crossing[j]) i++;
        this.spreadCrossing(crossing[j++]);
      }
    }
  }

  deliveryFor({ connection }: TakenSeat): Delivery {
    const { tick, notices } = this.bulletin;
    const viewer = this.byConnection.get(connection)!;
    const { frame } = viewer;
    writeResources(frame, this.bulletin, !connection.isWelcomed);
    for (const notice of notices) if (viewer.hears(notice)) frame.events.next().raw(notice.bytes);
    return {
      frame: frame.isEmpty && connection.isWelcomed ? undefined : frame.take(tick),
      loose: this.mirror.poses.looseMessages(viewer.loose.splice(0), tick, connection.link.maxBytes),
    };
  }

  hides({ connection }: TakenSeat, row: number): boolean {
    const { bit } = this.byConnection.get(connection)!;
    return (this.readersOf(row, bit >> 5) & (1 << bit)) === 0;
  }

  private enrol(seat: TakenSeat): Viewer {
    const freeBit = this.viewers.indexOf(undefined);
    const bit = freeBit < 0 ? this.viewers.length : freeBit;
    const viewer = (this.viewers[bit] = new Viewer(bit, seat, this.world, this.placement));
    this.byConnection.set(seat.connection, viewer);
    this.byClient.set(seat.client, viewer);
    return viewer;
  }

  /** The groups settle next, so its bit is gone from the frame before too. */
  private removeViewer(viewer: Viewer): void {
    viewer.close();
    this.viewers[viewer.bit] = undefined;
    this.byConnection.delete(viewer.connection);
    this.byClient.delete(viewer.client);
  }

  /** The usual case: the same clients have a row as before. */
  private sendChanges(row: number): void {
    const { watchers, words, of } = this.groups;
    const hasChanges = this.mirror.hasChanges(row);
    const isLoose = this.mirror.poses.isSentLoose(row);
    if (!hasChanges && !isLoose) return;
    for (let word = 0, at = of[row] * words; word < words; word++) {
      for (let bits = watchers[at + word] & this.readersOf(row, word); bits !== 0; bits &= bits - 1) {
        this.writeRow(this.viewers[word * 32 + lowestBit(bits)]!, row, hasChanges, isLoose);
      }
    }
  }

  /** For a row that may have come into some views, or gone out of them. */
  private spreadCrossing(row: number): void {
    const { mirror, viewers } = this;
    const { watchers, watchersBefore, words, of, before } = this.groups;
    const { readersBefore } = this.placement;
    const isTouched = mirror.marks[row] !== 0;
    for (let word = 0; word < words; word++) {
      const couldRead = this.maskOf(readersBefore[row], word) & (this.fog?.before.maskOf(row, word) ?? -1);
      const had = watchersBefore[before[row] * words + word] & couldRead;
      const has = watchers[of[row] * words + word] & this.readersOf(row, word);
      const keeps = isTouched && mirror.isReplaced(row) ? 0 : had & has;
      for (let bits = had & ~keeps; bits !== 0; bits &= bits - 1) {
        const { hidden, removed } = viewers[word * 32 + lowestBit(bits)]!.frame;
        (mirror.hasDied(row) ? removed : hidden).next().u32(mirror.knownBefore[row]);
      }
      for (let bits = has & ~keeps; bits !== 0; bits &= bits - 1) {
        mirror.writeWhole(viewers[word * 32 + lowestBit(bits)]!.frame, row);
      }
      for (let bits = isTouched ? keeps : 0; bits !== 0; bits &= bits - 1) {
        this.writeRow(
          viewers[word * 32 + lowestBit(bits)]!,
          row,
          mirror.hasChanges(row),
          mirror.poses.isSentLoose(row),
        );
      }
    }
  }

  private writeRow(viewer: Viewer, row: number, hasChanges: boolean, isLoose: boolean): void {
    if (hasChanges) this.mirror.writeChanges(viewer.frame, row);
    if (!isLoose) return;
    if (viewer.takesPosesInFrame) this.mirror.poses.write(viewer.frame.poses, row, false);
    else viewer.loose.push(row);
  }

  /** One word of the bits of the viewers who may read a row, wherever it is. */
  private readersOf(row: number, word: number): number {
    return this.maskOf(this.placement.readers[row], word) & (this.fog?.now.maskOf(row, word) ?? -1);
  }

  private maskOf(reader: number, word: number): number {
    if (reader === ANYONE) return -1;
    const bit = this.byClient.get(reader)?.bit ?? -1;
    return bit >> 5 === word ? 1 << bit : 0;
  }
}
