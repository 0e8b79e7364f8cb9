// What clients have been told of one resource. Its arrays are compared with copies, and sent as stretches.
import { ListWriter, Writer } from '../../wire/bytes.ts';
import type { SentResource } from '../../wire/catalogue.ts';
import type { Translate, Words } from '../../wire/shape.ts';
import { Shadow } from './change-finder.ts';
import { publicWord } from './component-mirror.ts';

/** How many words are compared natively at a time. */
const PAGE_WORDS = 1024;

export class ResourceMirror {
  private scalars: Words;
  private readonly arrays: readonly Shadow[];
  private readonly stretches: readonly ListWriter[];
  private readonly out = new Writer();

  constructor(
    private readonly sent: SentResource,
    private readonly index: number,
    private readonly visible: Translate,
  ) {
    this.scalars = sent.shape.defaults;
    this.arrays = sent.arrays.map((array) => new Shadow(array));
    this.stretches = sent.arrays.map(() => new ListWriter());
  }

  /** Catches up, and gives the changes, if any. */
  update(): Uint8Array | undefined {
    const { shape, scalars } = this.sent;
    const before = this.scalars;
    this.scalars = scalars.map(([word], i) => publicWord(shape, i, word, before[i], this.visible));
    this.arrays.forEach((array, i) => catchUp(array, this.stretches[i]));
    return this.encode(before);
  }

  /** All that differs from a new world's, if anything. */
  whole(): Uint8Array | undefined {
    this.arrays.forEach(({ copy }, i) => catchUp(new Shadow(copy), this.stretches[i]));
    return this.encode(this.sent.shape.defaults);
  }

  private encode(before: Words): Uint8Array | undefined {
    const { out, scalars, stretches } = this;
    if (scalars.every((word, i) => word === before[i]) && stretches.every(({ count }) => count === 0)) return undefined;
    this.sent.shape.write(out.varint(this.index), scalars, before);
    for (const list of stretches) list.moveTo(out);
    return out.take();
  }
}

/** Brings a copy up to date, and lists the stretches in which it was not. */
function catchUp(shadow: Shadow, out: ListWriter): void {
  const { live, copy } = shadow;
  for (let at = 0; at < live.length;) {
    const pageEnd = Math.min(at + PAGE_WORDS, live.length);
    if (!shadow.differs(at, pageEnd)) at = pageEnd;
    for (; at < pageEnd; at++) {
      if (copy[at] === live[at]) continue;
      const start = at;
      for (; at < live.length && copy[at] !== live[at]; at++) copy[at] = live[at];
      out
        .next()
        .varint(start)
        .varint(at - start);
      out.raw(new Uint8Array(copy.buffer, start * 4, (at - start) * 4));
    }
  }
}
