// A client's session keeps it connected. Its follower decides what to make of the server's stream, and is the client's
// half of a mode. Each connection gets a new one, which starts from a whole state.
import type { Entity } from '../../core/entities/handles.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import type { Reader } from '../wire/bytes.ts';
import type { Status } from '../wire/status.ts';

/** Its methods may throw a Violation or a ShoalError, which ends the session. Only `step` changes the world. */
export interface Follower {
  /** Whether the world holds the state that came over this connection. */
  readonly ready: boolean;
  readonly player: Entity;
  readonly corrections: number;
  /** How much of the latest state has arrived, from 0 to 1, if it can tell. */
  readonly progress?: number;
  /** A message of the reliable stream, after the welcome. */
  read(kind: number, from: Reader): void;
  /** A message of a kind that the connection does not know. */
  readLoose(kind: number, from: Reader): void;
  /** A status as it arrives, which may be out of order. The connection's `status` is still the newest before it. */
  observe(status: Status): void;
  /** One tick. It must call the connection's `report`. */
  step(input: CheckedInput): void;
  /** The server's handle for an entity of this world. */
  toServer(entity: number): number;
  /** Calls `draw` with the player where it is to be seen, if that is not where the world has it. */
  showAhead?(draw: () => void): void;
}
