// What clients have been told of one resource. Its arrays are compared word by word, and sent as stretches.
import { ListWriter } from '../wire/bytes.ts';
import type { SentResource } from '../wire/catalogue.ts';
import type { FrameWriter } from '../wire/frame.ts';
import type { Translate, Words } from '../wire/shape.ts';
import { publicWord } from './component-mirror.ts';

export class ResourceMirror {
  private scalars: Words;
  private readonly arrays: readonly Uint32Array[];
  private readonly stretches: readonly ListWriter[];

  constructor(
    private readonly sent: SentResource,
    private readonly index: number,
    private readonly visible: Translate,
  ) {
    this.scalars = sent.shape.defaults;
    this.arrays = sent.arrays.map(({ length }) => new Uint32Array(length));
    this.stretches = sent.arrays.map(() => new ListWriter());
  }

  update(frame: FrameWriter): void {
    const { shape, scalars, arrays } = this.sent;
    const before = this.scalars;
    this.scalars = scalars.map(([word], i) => publicWord(shape, i, word, before[i], this.visible));
    arrays.forEach((array, i) => catchUp(this.arrays[i], array, this.stretches[i]));
    this.write(frame, before);
  }

  writeWhole(frame: FrameWriter): void {
    this.arrays.forEach((array, i) => catchUp(new Uint32Array(array.length), array, this.stretches[i]));
    this.write(frame, this.sent.shape.defaults);
  }

  private write(frame: FrameWriter, before: Words): void {
    if (this.scalars.every((word, i) => word === before[i]) && this.stretches.every(({ count }) => count === 0)) return;
    const out = frame.resources.next().varint(this.index);
    this.sent.shape.write(out, this.scalars, before);
    for (const list of this.stretches) list.moveTo(out);
  }
}

/** Makes `copy` equal to `source`, and lists the stretches in which it was not. */
function catchUp(copy: Uint32Array, source: Uint32Array, out: ListWriter): void {
  for (let at = 0; at < source.length; at++) {
    if (copy[at] === source[at]) continue;
    const start = at;
    for (; at < source.length && copy[at] !== source[at]; at++) copy[at] = source[at];
    out
      .next()
      .varint(start)
      .varint(at - start);
    out.raw(new Uint8Array(copy.buffer, start * 4, (at - start) * 4));
  }
}
