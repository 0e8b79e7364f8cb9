// A sealed tick is all that reached the host's world from outside before one tick: inputs, events and the pause. It is
// all that a client needs to run that tick. A message holds a few, and stands alone, so every client gets the same one.
//
//   message  TICKS, how many, the ticks
//   tick     flags, [inputs], [events], [the digest after the tick]
//   input    its target's place among the message's, doubled, + 1 if its sequence follows; [a new target], [its sequence],
//            and how it differs from that target's last
import type { Simulation } from '../../core/simulation.ts';
import { inputPlugin } from '../../features/gameplay/input/index.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { malformed } from '../link.ts';
import { Writer, type Reader } from '../wire/bytes.ts';
import { IDLE, readInput, writeInput } from '../wire/report.ts';
import { Shape } from '../wire/shape.ts';
import { TICKS } from './messages.ts';

const PAUSED = 1;
const HAS_INPUTS = 2;
const HAS_EVENTS = 4;
const HAS_DIGEST = 8;

interface Offer {
  readonly target: number;
  readonly input: CheckedInput;
}

const nextSequence = ({ sequenceId }: CheckedInput): number => (sequenceId + 1) & 0xffff;

export const shapesOf = ({ context }: Simulation): Shape[] => context.schema.events.map(({ list }) => new Shape(list));

/** Watches the host's world, so it also seals what the host's own code emits or inputs between ticks. */
export class Sealer {
  /** How many ticks wait to be sent. */
  count = 0;
  private readonly shapes: readonly Shape[];
  private readonly offers: Offer[] = [];
  /** Each log's length as the last tick left it. */
  private eventCounts: number[] = [];
  private readonly out = new Writer();
  /** The message's targets, each with its place and its latest input. */
  private readonly targets = new Map<number, { place: number; last: CheckedInput }>();
  private isOpen = false;

  constructor(private readonly simulation: Simulation) {
    this.shapes = shapesOf(simulation);
    simulation.get(inputPlugin).listeners.push((target, input) => this.offers.push({ target, input }));
  }

  /** Just before a tick. If it will have a digest, `close` must be given that. */
  open(hasDigest: boolean): void {
    const { out, offers, simulation } = this;
    const events = simulation.context.events.logs.flatMap((log, type) => {
      const first = this.eventCounts[type] ?? 0;
      return Array.from({ length: log.length - first }, (_, i) => ({ type, values: log.valuesAt(first + i) }));
    });
    const flags = [simulation.paused, offers.length > 0, events.length > 0, hasDigest];
    out.u8([PAUSED, HAS_INPUTS, HAS_EVENTS, HAS_DIGEST].reduce((sum, flag, i) => sum + (flags[i] ? flag : 0), 0));
    if (offers.length > 0) out.varint(offers.length);
    for (const offer of offers) this.writeOffer(offer);
    if (events.length > 0) out.varint(events.length);
    for (const { type, values } of events) this.shapes[type].write(out.varint(type), this.shapes[type].wordsOf(values));
    this.isOpen = true;
  }

  /** After every tick, whether or not it was opened. */
  close(digest: number | undefined): void {
    if (digest !== undefined) this.out.u32(digest);
    if (this.isOpen) this.count++;
    this.isOpen = false;
    this.offers.length = 0;
    this.eventCounts = this.simulation.context.events.logs.map((log) => log.length);
  }

  /** The message for the ticks so far. */
  take(): Uint8Array {
    const ticks = this.out.take();
    const message = this.out.u8(TICKS).varint(this.count).raw(ticks).take();
    this.count = 0;
    this.targets.clear();
    return message;
  }

  private writeOffer({ target, input }: Offer): void {
    const { out, targets } = this;
    const known = targets.get(target);
    const { place, last } = known ?? { place: targets.size, last: IDLE };
    const follows = input.sequenceId === nextSequence(last);
    out.varint(place * 2 + Number(follows));
    if (!known) out.u32(target);
    if (!follows) out.u16(input.sequenceId);
    writeInput(out, input, last);
    targets.set(target, { place, last: input });
  }
}

/** Whoever is given a sealed tick. */
export interface TickReceiver {
  pause(paused: boolean): void;
  input(target: number, input: CheckedInput): void;
  /** `type` is its index in the game's schema. */
  event(type: number, values: number[]): void;
}

/** One message's ticks. Each is read only when it is due, so those that wait take no more room than their bytes. */
export class SealedTicks {
  left: number;
  private readonly latest: Offer[] = [];

  constructor(
    private readonly from: Reader,
    private readonly shapes: readonly Shape[],
  ) {
    this.left = from.varint();
    if (this.left === 0 || this.left > from.remaining) malformed('it has a wrong number of ticks');
  }

  /** Gives the receiver the next tick, and returns the digest that the world must have after it, if there is one. */
  readNext(receiver: TickReceiver | undefined): number | undefined {
    const { from } = this;
    const flags = from.flags(PAUSED | HAS_INPUTS | HAS_EVENTS | HAS_DIGEST);
    receiver?.pause((flags & PAUSED) !== 0);
    for (let left = flags & HAS_INPUTS ? from.varint() : 0; left > 0; left--) {
      const { target, input } = this.readOffer();
      receiver?.input(target, input);
    }
    for (let left = flags & HAS_EVENTS ? from.varint() : 0; left > 0; left--) {
      const type = from.varint();
      const shape = this.shapes[type] ?? malformed('it has an event that the game lacks');
      const values = shape.valuesOf(shape.read(from));
      receiver?.event(type, values);
    }
    const digest = flags & HAS_DIGEST ? from.u32() : undefined;
    if (--this.left === 0) from.end();
    return digest;
  }

  private readOffer(): Offer {
    const { from, latest } = this;
    const head = from.varint();
    const place = Math.floor(head / 2);
    if (place > latest.length) malformed('an input has no target');
    const { target, input: last } = latest[place] ?? { target: from.u32(), input: IDLE };
    const sequenceId = head % 2 === 1 ? nextSequence(last) : from.u16();
    return (latest[place] = { target, input: readInput(from, last, sequenceId) });
  }
}
