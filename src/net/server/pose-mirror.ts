// Decides which poses to send, and how, once for all clients.
//
// A fast mover's pose is sent loose: outside the reliable stream, and never repeated. Every loose pose is followed by
// another pose in the very next frame, so its loss heals at once, and the last pose of any motion is a reliable one.
// The server therefore needs no record of which client has which pose.
import type { Table } from '../../core/entities/table.ts';
import { WorldTransform } from '../../features/hierarchy/components.ts';
import { atan2 } from '../../core/math/trigonometry.ts';
import { Transform } from '../../features/movement/components.ts';
import { Writer } from '../wire/bytes.ts';
import { POSES } from '../wire/kinds.ts';
import { MAX_POSE_BYTES, PoseWriter, shortestTurn } from '../wire/poses.ts';

/** In world units and radians: how far a pose may be from the one that clients have. */
const MOVE_THRESHOLD = 0.5;
const TURN_THRESHOLD = 0.01;
/** A kind, a tick and a count, at their longest. */
const HEADER_BYTES = 12;

// How a row's latest pose was sent.
const NEVER = 0;
const RELIABLY = 1;
const LOOSE = 2;

export class PoseMirror {
  private readonly how: Uint8Array;
  /** x, y and rotation for each row: as sent, and as they were at the last frame. */
  private readonly sent: Float32Array;
  private readonly seen: Float32Array;
  private readonly transform;
  private readonly composed;
  /** This frame's loose poses, by row, and their messages by the size that a link takes. */
  private readonly loose: number[] = [];
  private readonly messages = new Map<number, Uint8Array[]>();
  private readonly list = new PoseWriter();
  private readonly out = new Writer();

  constructor(private readonly table: Table) {
    this.how = new Uint8Array(table.capacity);
    this.sent = new Float32Array(table.capacity * 3);
    this.seen = new Float32Array(table.capacity * 3);
    this.transform = table.slotOf(Transform);
    this.composed = table.slotOf(WorldTransform);
  }

  beginFrame(): void {
    this.loose.length = 0;
    this.messages.clear();
  }

  /** The row's next pose is sent whole, as a jump. */
  forget(row: number): void {
    this.how[row] = NEVER;
  }

  /** `inWorld` is for a child whose parent is not replicated, which clients get as a root. */
  update(reliable: PoseWriter, row: number, inWorld: boolean): void {
    const { how, sent, seen, table } = this;
    if (!table.has(row, this.transform)) return this.forget(row);
    const composed = inWorld && table.has(row, this.composed);
    const { columns } = composed ? this.composed : this.transform;
    const x = columns.x[row];
    const y = columns.y[row];
    const rotation = composed ? Math.fround(atan2(columns.xy[row], columns.xx[row])) : columns.rotation[row];
    const at = row * 3;
    if (!Number.isFinite(x + y + rotation)) {
      if (how[row] === LOOSE) this.sendReliably(reliable, row);
      return;
    }

    if (how[row] === RELIABLY && equals(sent, at, x, y, rotation)) return put(seen, at, x, y, rotation);
    const isFar = exceeds(sent, at, x, y, rotation);
    const isFast = how[row] !== NEVER && isFar && exceeds(seen, at, x, y, rotation);
    const hasSettled = equals(seen, at, x, y, rotation);
    put(seen, at, x, y, rotation);
    if (how[row] === RELIABLY && !isFar && !hasSettled) return;
    put(sent, at, x, y, rotation);
    if (!isFast) return this.sendReliably(reliable, row);
    how[row] = LOOSE;
    this.loose.push(row);
  }

  writeWhole(poses: PoseWriter, row: number): void {
    if (this.how[row] !== NEVER) this.write(poses, row, true);
  }

  /** This frame's loose poses, as messages that each stand alone. */
  looseMessages(tick: number, maxBytes: number): Uint8Array[] {
    let messages = this.messages.get(maxBytes);
    if (messages) return messages;
    this.messages.set(maxBytes, (messages = []));
    const { loose, list, out } = this;
    for (let i = 0; i < loose.length; i++) {
      this.write(list, loose[i], false);
      if (i + 1 < loose.length && HEADER_BYTES + list.length + MAX_POSE_BYTES <= maxBytes) continue;
      list.moveTo(out.u8(POSES).varint(tick));
      messages.push(out.take());
    }
    return messages;
  }

  private sendReliably(poses: PoseWriter, row: number): void {
    this.write(poses, row, this.how[row] === NEVER);
    this.how[row] = RELIABLY;
  }

  private write(poses: PoseWriter, row: number, jumped: boolean): void {
    const { sent } = this;
    poses.pose(this.table.handles[row], jumped, sent[row * 3], sent[row * 3 + 1], sent[row * 3 + 2]);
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
