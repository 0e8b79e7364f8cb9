// The inputs that a client has sent and that its own world has not yet been given back in a sealed tick.
import { isNewer, type CheckedInput } from '../../features/gameplay/input/input.ts';
import { NO_SEQUENCE, type Status } from '../wire/status.ts';

/** More than these are no longer a guess worth showing. */
const MAX_PENDING = 128;

export class PendingInputs {
  readonly inputs: CheckedInput[] = [];
  /** By the server's tick, the newest input that it had applied by then. */
  private readonly applied = new Map<number, number>();

  add(input: CheckedInput): void {
    if (this.inputs.push(input) > MAX_PENDING) this.inputs.shift();
  }

  observe({ tick, applied }: Status): void {
    if (applied !== NO_SEQUENCE) this.applied.set(tick, applied);
    if (this.applied.size > MAX_PENDING) this.applied.delete(this.applied.keys().next().value!);
  }

  /**
   * A sealed input may have been given a new number, and one that was lost or found no player is never sealed. So they
   * are counted off as they come back, and the statuses put the count right.
   */
  afterTick(tick: number, hadInput: boolean): void {
    const { inputs } = this;
    const applied = this.applied.get(tick);
    if (applied !== undefined) while (inputs.length > 0 && !isNewer(inputs[0].sequenceId, applied)) inputs.shift();
    else if (hadInput) inputs.shift();
  }
}
