// The clients that the game has been told of with `Joined`, and not yet with `Left`. A server keeps this list, and it is
// saved with the world, so that each client gets its own entities back after a load. It holds secrets, so it is never
// hashed and never sent.
import type { Entity } from '../../../core/entities/handles.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { Owner } from './components.ts';

const OWNED = { all: [Owner] };
const MAX_CLIENT = 2 ** 31 - 1;

export interface RosterEntry {
  readonly client: number;
  readonly account: string | undefined;
  /** The secret that lets the client back in. It is empty once the client has gone for good. */
  readonly ticket: string;
  /** False between the client's `Disconnected` and its `Reconnected`. */
  readonly isConnected: boolean;
}

export class Roster {
  entries = new Set<RosterEntry>();
  /** The highest client number that a server has used in this world. A newcomer must get a higher one. */
  lastClient = 0;
  /** The highest `Owner` in a loaded save that had no seats. No client may get those owners' numbers either. */
  lastUnknownOwner = 0;
  /** For a server that sends frames: the latest client to own each camera, or −1 if that client has left it behind. */
  cameraOwners = new Map<Entity, number>();
  private isWithheld = false;

  constructor(private readonly simulation: Simulation) {}

  reset(): void {
    this.entries = new Set();
    this.cameraOwners = new Map();
    this.lastClient = this.lastUnknownOwner = 0;
  }

  private highestOwner(): number {
    const { context, selector } = this.simulation;
    const owners = context.table.slotOf(Owner).columns.client;
    return selector.borrow(OWNED).reduce((highest, row) => Math.max(highest, owners[row]), 0);
  }

  /** Runs `save` so that its snapshot has no roster, and can be given to a client. */
  withheldFrom<T>(save: () => T): T {
    this.isWithheld = true;
    try {
      return save();
    } finally {
      this.isWithheld = false;
    }
  }

  save(out: StateWriter): object {
    const { lastClient } = this;
    if (this.isWithheld || lastClient === 0) return {};
    const write = (): object => {
      const seats = Array.from(this.entries, ({ client, account, ticket, isConnected }) => {
        return { client, account, ticket, isConnected };
      });
      return { roster: { lastClient, seats, cameras: [...this.cameraOwners] } };
    };
    // Only a server has a roster, so lockstep's digest leaves it out.
    return out.sorted(write, () => ({}));
  }

  read({ file }: StoredWorld): Install {
    const what = 'list of seats';
    const stored = file.record(file.manifest.roster ?? { lastClient: 0, seats: [] }, what);
    const lastClient = file.int(stored.lastClient, what, 0, MAX_CLIENT);
    const entries = file.list(stored.seats, what).map((item): RosterEntry => {
      const { client, account, ticket, isConnected } = file.record(item, what);
      return {
        client: file.int(client, what, 1, lastClient),
        account: account === undefined ? undefined : file.text(account, what),
        ticket: file.text(ticket, what),
        isConnected: file.flag(isConnected, what),
      };
    });
    const cameras = file.list(stored.cameras ?? [], what).map((item): [Entity, number] => {
      const [camera, owner] = file.list(item, what);
      return [file.int(camera, what, 0, 2 ** 32 - 1) as Entity, file.int(owner, what, -(2 ** 31), MAX_CLIENT)];
    });
    if (new Set(entries.map(({ client }) => client)).size < entries.length) file.damaged(what);
    return () => {
      this.entries = new Set(entries);
      this.cameraOwners = new Map(cameras);
      this.lastClient = lastClient;
      if (lastClient === 0) this.lastUnknownOwner = this.highestOwner();
    };
  }
}
