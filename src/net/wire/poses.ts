// A pose is 12 bytes: x, y and rotation. Poses are listed by ascending row, each after a varint that is usually one
// byte: the step from the previous row, whether the entity jumped there, and the two low bits of its generation.
import { MAX_CAPACITY } from '../../core/entities/handles.ts';
import { ROW_BITS, ROW_MASK } from '../../core/kernels/constants.ts';
import { malformed } from '../link.ts';
import { ListWriter, type Reader, type Writer } from './bytes.ts';

const GENERATION_MASK = 3;
const JUMPED = 4;
const STEP = 8;
/** A varint for any row, and three floats. */
export const MAX_POSE_BYTES = 16;

export interface Pose {
  /** The `poseKey` of its entity. */
  key: number;
  jumped: boolean;
  x: number;
  y: number;
  rotation: number;
}

/** Enough of a server's handle to tell an entity from the last few in its row. */
export function poseKey(entity: number): number {
  return entity & ((GENERATION_MASK << ROW_BITS) | ROW_MASK);
}

export class PoseWriter extends ListWriter {
  private row = 0;

  pose(entity: number, jumped: boolean, x: number, y: number, rotation: number): void {
    const step = (entity & ROW_MASK) - this.row;
    this.row += step;
    this.count++;
    // A server writes many of these for each client, so room is claimed once and what is left over is given back.
    let at = this.claim(MAX_POSE_BYTES);
    const { bytes, view } = this;
    let head = step * STEP + (jumped ? JUMPED : 0) + ((entity >>> ROW_BITS) & GENERATION_MASK);
    for (; head >= 128; head >>>= 7) bytes[at++] = head | 128;
    bytes[at++] = head;
    view.setFloat32(at, x, true);
    view.setFloat32(at + 4, y, true);
    view.setFloat32(at + 8, rotation, true);
    this.length = at + 12;
  }

  override moveTo(out: Writer): void {
    super.moveTo(out);
    this.row = 0;
  }
}

export function readPoses(from: Reader): Pose[] {
  let row = 0;
  return from.list(() => {
    const head = from.varint();
    row += Math.floor(head / STEP);
    if (row >= MAX_CAPACITY) malformed('a pose names no row');
    const key = ((head & GENERATION_MASK) << ROW_BITS) | row;
    return { key, jumped: (head & JUMPED) !== 0, x: from.f32(), y: from.f32(), rotation: from.f32() };
  });
}

/** The angle from one rotation to another by the short way: from −π to π. */
export function shortestTurn(from: number, to: number): number {
  return to - from - Math.round((to - from) / (2 * Math.PI)) * 2 * Math.PI;
}
