// What the server tells one client with every frame. Each status stands alone, and only the newest matters.
import type { Table } from '../../core/entities/table.ts';
import type { Reader, Writer } from './bytes.ts';
import type { Catalogue } from './catalogue.ts';
import { STATUS } from './kinds.ts';
import { isFiniteWord, type Words } from './shape.ts';
import { readAck, type Ack, type Inbox } from './stream.ts';

const PAUSED = 1;
const HAS_RECEIVED = 2;
const HAS_APPLIED = 4;

export const NO_SEQUENCE = -1;

/** A player's predicted components, in the catalogue's order, with a hole for each that it lacks. */
export type PlayerState = (Words | undefined)[];

export interface Status {
  /** Counted from the server's start, whatever resets the world has had. */
  tick: number;
  paused: boolean;
  /** The newest of this client's inputs to have arrived, and the newest to have been applied. */
  received: number;
  applied: number;
  /** The fewest inputs that were left waiting in any tick since the last status. */
  waiting: number;
  /** How many of this connection's events the world has taken. */
  eventsTaken: number;
  /** The server's handle for the client's player, or 0. */
  player: number;
  state: PlayerState;
}

export function playerStateOf(table: Table, { predicted }: Catalogue, row: number): PlayerState {
  return predicted.map(({ slot, shape, columns }) => {
    if (!table.has(row, slot)) return undefined;
    return columns.map((column, i) =>
      shape.kinds[i] !== 'float' || isFiniteWord(column[row]) ? column[row] : shape.defaults[i],
    );
  });
}

export function writeStatus(out: Writer, status: Status, inbox: Inbox, { predicted }: Catalogue): Writer {
  const { tick, paused, received, applied, waiting, eventsTaken, player, state } = status;
  inbox.writeAck(out.u8(STATUS).varint(tick));
  out.u8((paused ? PAUSED : 0) | (received >= 0 ? HAS_RECEIVED : 0) | (applied >= 0 ? HAS_APPLIED : 0));
  out.u16(received).u16(applied).u8(Math.min(waiting, 255)).varint(eventsTaken).u32(player);
  state.forEach((words, i) => {
    out.u8(words ? 1 : 0);
    if (words) predicted[i].shape.write(out, words);
  });
  return out;
}

export function readStatus(from: Reader, { predicted }: Catalogue): Status & { ack: Ack } {
  const tick = from.varint();
  const ack = readAck(from);
  const flags = from.flags(PAUSED | HAS_RECEIVED | HAS_APPLIED);
  const [received, applied] = [HAS_RECEIVED, HAS_APPLIED].map((flag) => {
    const sequence = from.u16();
    return flags & flag ? sequence : NO_SEQUENCE;
  });
  const waiting = from.u8();
  const eventsTaken = from.varint();
  const player = from.u32();
  const state = player ? predicted.map(({ shape }) => (from.flags(1) ? shape.merge(shape.read(from)) : undefined)) : [];
  from.end();
  return { tick, ack, paused: (flags & PAUSED) !== 0, received, applied, waiting, eventsTaken, player, state };
}
