// Decides which poses to send, and how, once for all clients.
//
// A fast mover's pose is sent loose: outside the reliable stream, and never repeated. Every loose pose is followed by
// another pose in the very next frame, so its loss heals at once, and the last pose of any motion is a reliable one.
// The server therefore needs no record of which client has which pose.
import type { Table } from '../../../core/entities/table.ts';
import { WorldTransform } from '../../../features/physics/hierarchy/components.ts';
import { atan2 } from '../../../core/math/trigonometry.ts';
import { Transform } from '../../../features/physics/movement/components.ts';
import { Writer } from '../../wire/bytes.ts';
import { POSES } from '../../wire/kinds.ts';
import { MAX_POSE_BYTES, PoseWriter, shortestTurn } from '../../wire/poses.ts';

/** In world units and radians: how far a pose may be from the one that clients have. */
const MOVE_THRESHOLD = 0.5;
const TURN_THRESHOLD = 0.01;
/** A kind, a tick and a count, at their longest. */
const HEADER_BYTES = 12;
/** x, y and rotation. */
const POSE_FLOATS = 3;

// How a row's latest pose was sent.
const NEVER = 0;
const RELIABLY = 1;
const LOOSE = 2;
/** Only in `news`: the pose is sent reliably, and the client must not glide to it. */
const JUMP = 3;

export class PoseMirror {
  /** The rows whose pose goes loose in this frame, ascending. */
  readonly loose: number[] = [];
  private readonly how: Uint8Array;
  /** Two poses for each row, side by side: as sent, and as it was at the last frame. */
  private readonly poses: Float32Array;
  private readonly transform;
  private readonly composed;
  /** By row, how its pose is sent in this frame, if at all. */
  private readonly news: Uint8Array;
  private readonly list = new PoseWriter();
  private readonly out = new Writer();

  constructor(private readonly table: Table) {
    this.how = new Uint8Array(table.capacity);
    this.news = new Uint8Array(table.capacity);
    this.poses = new Float32Array(table.capacity * 2 * POSE_FLOATS);
    this.transform = table.slotOf(Transform);
    this.composed = table.slotOf(WorldTransform);
  }

  beginFrame(): void {
    this.loose.length = 0;
    this.news.fill(NEVER, 0, this.table.rowCount);
  }

  isSentLoose(row: number): boolean {
    return this.news[row] === LOOSE;
  }

  isSentReliably(row: number): boolean {
    return this.news[row] === RELIABLY || this.news[row] === JUMP;
  }

  /** The row's next pose is sent whole, as a jump. */
  forget(row: number): void {
    this.how[row] = this.news[row] = NEVER;
  }

  /**
   * `inWorld` is for a child whose parent is not replicated, which clients get as a root. Returns whether the row has
   * settled: if not, it needs another update in the next frame even though it may not move.
   */
  update(row: number, inWorld: boolean): boolean {
    const { how, poses, table } = this;
    if (!table.has(row, this.transform)) {
      this.forget(row);
      return true;
    }
    const composed = inWorld && table.has(row, this.composed);
    const { columns } = composed ? this.composed : this.transform;
    const x = columns.x[row];
    const y = columns.y[row];
    const rotation = composed ? Math.fround(atan2(columns.xy[row], columns.xx[row])) : columns.rotation[row];
    const sent = row * 2 * POSE_FLOATS;
    const seen = sent + POSE_FLOATS;
    if (!Number.isFinite(x + y + rotation)) {
      if (how[row] === LOOSE) this.sendReliably(row);
      return true;
    }

    const isSent = how[row] === RELIABLY && equals(poses, sent, x, y, rotation);
    const isFar = exceeds(poses, sent, x, y, rotation);
    const isFast = how[row] !== NEVER && isFar && exceeds(poses, seen, x, y, rotation);
    const hasStopped = equals(poses, seen, x, y, rotation);
    put(poses, seen, x, y, rotation);
    if (isSent || (how[row] === RELIABLY && !isFar && !hasStopped)) return isSent;
    put(poses, sent, x, y, rotation);
    if (isFast) {
      how[row] = this.news[row] = LOOSE;
      this.loose.push(row);
    } else this.sendReliably(row);
    return !isFast;
  }

  writeChanges(poses: PoseWriter, row: number): void {
    if (this.isSentReliably(row)) this.write(poses, row, this.news[row] === JUMP);
  }

  writeWhole(poses: PoseWriter, row: number): void {
    if (this.how[row] !== NEVER) this.write(poses, row, true);
  }

  /** The poses of some of the `loose` rows, ascending, as messages that each stand alone. */
  looseMessages(loose: ArrayLike<number>, tick: number, maxBytes: number): Uint8Array[] {
    const { list, out } = this;
    const messages: Uint8Array[] = [];
    for (let i = 0; i < loose.length; i++) {
      this.write(list, loose[i], false);
      if (i + 1 < loose.length && HEADER_BYTES + list.length + MAX_POSE_BYTES <= maxBytes) continue;
      list.moveTo(out.u8(POSES).varint(tick));
      messages.push(out.take());
    }
    return messages;
  }

  private sendReliably(row: number): void {
    this.news[row] = this.how[row] === NEVER ? JUMP : RELIABLY;
    this.how[row] = RELIABLY;
  }

  write(poses: PoseWriter, row: number, jumped: boolean): void {
    const sent = row * 2 * POSE_FLOATS;
    poses.pose(this.table.handles[row], jumped, this.poses[sent], this.poses[sent + 1], this.poses[sent + 2]);
  }
}

function exceeds(poses: Float32Array, at: number, x: number, y: number, rotation: number): boolean {
  const dx = x - poses[at];
  const dy = y - poses[at + 1];
  return dx * dx + dy * dy > MOVE_THRESHOLD ** 2 || Math.abs(shortestTurn(poses[at + 2], rotation)) > TURN_THRESHOLD;
}

function equals(poses: Float32Array, at: number, x: number, y: number, rotation: number): boolean {
  return poses[at] === x && poses[at + 1] === y && poses[at + 2] === rotation;
}

function put(poses: Float32Array, at: number, x: number, y: number, rotation: number): void {
  poses[at] = x;
  poses[at + 1] = y;
  poses[at + 2] = rotation;
}
