// Numbers a client's inputs, and keeps them until the server has them. The server applies one input a tick, so a queue
// that a delay or a fast clock has built there never drains by itself. Now and then a tick sends no input, so that it drains.
import { isNewer, type CheckedInput } from '../../features/gameplay/input/input.ts';
import { MAX_REPORTED_INPUTS } from '../wire/report.ts';
import { NO_SEQUENCE, type Status } from '../wire/status.ts';

/** Just short of the wrap, so that every connection crosses it early and tests cover it. */
const FIRST_SEQUENCE = 2 ** 16 - 100;
/** Inputs that may wait at the server, to absorb jitter. More is only lag. */
const CUSHION = 2;

export class InputSender {
  private nextSequence = FIRST_SEQUENCE;
  private readonly recent: CheckedInput[] = [];
  /** Buttons from a tick that went without an input, which the next one carries. */
  private unsentButtons = 0;
  private paced: Status | undefined;
  /** Ticks to go without an input, and the sequence before which the server's queue cannot show that they have. */
  private rests = 0;
  private restedAt = NO_SEQUENCE;
  private mayRest = false;

  /** The inputs that the server has not acknowledged, for a link that may have lost them. */
  unreceived(status: Status | undefined): CheckedInput[] {
    const received = status?.received ?? NO_SEQUENCE;
    return this.recent.filter(({ sequenceId }) => received === NO_SEQUENCE || isNewer(sequenceId, received));
  }

  /** This tick's input with its number, unless the tick goes without one. */
  next(given: CheckedInput, status: Status | undefined): CheckedInput | undefined {
    if (status && status !== this.paced) this.pace((this.paced = status));
    const buttons = (given.buttons | this.unsentButtons) >>> 0;
    this.mayRest = !this.mayRest;
    if (this.rests > 0 && this.mayRest) {
      this.rests--;
      this.restedAt = this.nextSequence;
      this.unsentButtons = buttons & ~(this.recent.at(-1)?.buttons ?? 0);
      return undefined;
    }
    const input = { ...given, buttons, sequenceId: this.nextSequence };
    this.unsentButtons = 0;
    this.nextSequence = (this.nextSequence + 1) & 0xffff;
    if (this.recent.push(input) > MAX_REPORTED_INPUTS) this.recent.shift();
    return input;
  }

  private pace({ waiting, received }: Status): void {
    if (this.rests > 0 || (this.restedAt !== NO_SEQUENCE && !isNewer(received, this.restedAt))) return;
    this.restedAt = NO_SEQUENCE;
    this.rests = Math.max(waiting - CUSHION, 0);
  }
}
