// Every client gets everything, so all are sent the same bytes.
import { FrameWriter } from '../../wire/frame.ts';
import type { TakenSeat } from '../seats.ts';
import { writeResources, type Audience, type Bulletin, type Delivery } from './audience.ts';
import type { Mirror } from './mirror.ts';

export class Broadcast implements Audience {
  private readonly writer = new FrameWriter();
  private bulletin!: Bulletin;
  private changes: Uint8Array | undefined;
  private whole: Uint8Array | undefined;
  /** By the size of message that a link takes. */
  private readonly loose = new Map<number, Uint8Array[]>();

  constructor(private readonly mirror: Mirror) {}

  beginFrame(bulletin: Bulletin): void {
    const { mirror, writer } = this;
    const { touched, knownBefore } = mirror;
    this.bulletin = bulletin;
    this.whole = undefined;
    this.loose.clear();
    for (let i = 0; i < touched.length; i++) {
      const row = touched[i];
      if (knownBefore[row] !== 0 && mirror.isReplaced(row)) {
        (mirror.hasDied(row) ? writer.removed : writer.hidden).next().u32(knownBefore[row]);
      }
      if (mirror.hasChanges(row)) mirror.writeChanges(writer, row);
    }
    this.writeRest(false);
    this.changes = writer.isEmpty ? undefined : writer.take(bulletin.tick);
  }

  deliveryFor({ connection }: TakenSeat): Delivery {
    const { poses } = this.mirror;
    const { maxBytes } = connection.link;
    if (!connection.isWelcomed) return { frame: (this.whole ??= this.writeWhole()), loose: [] };
    if (!this.loose.has(maxBytes))
      this.loose.set(maxBytes, poses.looseMessages(poses.loose, this.bulletin.tick, maxBytes));
    return { frame: this.changes, loose: this.loose.get(maxBytes)! };
  }

  private writeWhole(): Uint8Array {
    const { mirror, writer } = this;
    for (let row = 0; row < mirror.rowCount; row++) if (mirror.known[row] !== 0) mirror.writeWhole(writer, row);
    this.writeRest(true);
    return writer.take(this.bulletin.tick);
  }

  private writeRest(isWhole: boolean): void {
    writeResources(this.writer, this.bulletin, isWhole);
    for (const { bytes } of this.bulletin.notices) this.writer.events.next().raw(bytes);
  }
}
