// What a client tells the server in every tick. It repeats the inputs that the server has not acknowledged, so a lost
// report costs nothing. Each input gives only the fields in which it differs from the one before it.
import { checkInput, FLOAT_KEYS, type CheckedInput } from '../../features/gameplay/input/input.ts';
import { malformed } from '../link.ts';
import type { Reader, Writer } from './bytes.ts';
import { readAck, type Ack, type Inbox } from './stream.ts';

export const MAX_REPORTED_INPUTS = 32;

export const IDLE = checkInput({ sequenceId: 0 })!;
const BUTTONS_BIT = 1 << FLOAT_KEYS.length;

export interface Report {
  /** The newest status that the client has read. */
  heardTick: number;
  ack: Ack;
  /** With consecutive sequence numbers. */
  inputs: CheckedInput[];
}

export function writeReport(out: Writer, heardTick: number, inbox: Inbox, inputs: readonly CheckedInput[]): Writer {
  inbox.writeAck(out.varint(heardTick));
  out.u8(inputs.length).u16(inputs[0]?.sequenceId ?? 0);
  inputs.forEach((input, at) => writeInput(out, input, inputs[at - 1] ?? IDLE));
  return out;
}

/** All but its sequence. */
export function writeInput(out: Writer, input: CheckedInput, before: CheckedInput): void {
  let changed = input.buttons === before.buttons ? 0 : BUTTONS_BIT;
  let absent = 0;
  FLOAT_KEYS.forEach((key, i) => {
    if (Object.is(input[key], before[key])) return;
    changed |= 1 << i;
    if (Number.isNaN(input[key])) absent |= 1 << i;
  });
  out.u8(changed);
  if (changed === 0) return;
  out.u8(absent);
  FLOAT_KEYS.forEach((key, i) => changed & ~absent & (1 << i) && out.f32(input[key]));
  if (changed & BUTTONS_BIT) out.u32(input.buttons);
}

export function readInput(from: Reader, before: CheckedInput, sequenceId: number): CheckedInput {
  const input = { ...before, sequenceId };
  const changed = from.u8();
  const absent = changed === 0 ? 0 : from.flags(changed & ~BUTTONS_BIT);
  FLOAT_KEYS.forEach((key, i) => {
    if (changed & (1 << i)) input[key] = absent & (1 << i) ? IDLE[key] : from.f32();
  });
  if (changed & BUTTONS_BIT) input.buttons = from.u32();
  return input;
}

export function readReport(from: Reader): Report {
  const heardTick = from.varint();
  const ack = readAck(from);
  const count = from.u8();
  if (count > MAX_REPORTED_INPUTS) malformed(`it has more than ${MAX_REPORTED_INPUTS} inputs`);
  const first = from.u16();
  const inputs: CheckedInput[] = [];
  for (let at = 0; at < count; at++) inputs.push(readInput(from, inputs[at - 1] ?? IDLE, (first + at) & 0xffff));
  from.end();
  return { heardTick, ack, inputs };
}
