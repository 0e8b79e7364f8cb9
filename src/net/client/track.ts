// One remote entity's pose over time: where it is shown, and the poses that it has yet to reach. It always moves on from
// where it is, so a lost or late pose changes its speed and never makes it jump.
import { shortestTurn, type Pose } from '../wire/poses.ts';

/** A client that cannot keep up skips poses instead of hoarding them. */
const MAX_WAITING = 64;

interface Sample extends Pose {
  tick: number;
  /** Whether the entity was still moving fast, so that another pose must follow in the next frame. */
  loose: boolean;
}

export class Track {
  x = 0;
  y = 0;
  rotation = 0;
  /** Whether it has jumped since whoever draws it last cleared this. */
  jumped = false;
  /** The local entity that it moves, or 0. */
  entity = 0;
  /** By ascending tick. */
  readonly waiting: Sample[] = [];
  private reached: Sample | undefined;

  add(pose: Pose, tick: number, loose: boolean): void {
    const { waiting } = this;
    let at = waiting.length;
    while (at > 0 && waiting[at - 1].tick > tick) at--;
    if (tick <= ((waiting[at - 1] ?? this.reached)?.tick ?? -1)) return;
    const { key, jumped, x, y, rotation } = pose;
    waiting.splice(at, 0, { key, jumped, x, y, rotation, tick, loose });
    if (waiting.length > MAX_WAITING) this.reachNext();
  }

  /** Moves from the clock's last time to its present one. `interval` is the ticks between frames. */
  advance(before: number, now: number, interval: number): void {
    while (this.waiting.length > 0 && this.waiting[0].tick <= now) this.reachNext();
    const next = this.waiting[0];
    if (!next || next.jumped || !this.reached) return;
    // An entity that was at rest started to move no earlier than the previous frame.
    const from = Math.max(before, this.reached.tick, this.reached.loose ? 0 : next.tick - interval);
    if (now <= from) return;
    const share = (now - from) / (next.tick - from);
    this.x += (next.x - this.x) * share;
    this.y += (next.y - this.y) * share;
    this.rotation += shortestTurn(this.rotation, next.rotation) * share;
  }

  private reachNext(): void {
    const next = this.waiting.shift()!;
    this.jumped ||= next.jumped || !this.reached;
    ({ x: this.x, y: this.y, rotation: this.rotation } = this.reached = next);
  }
}
