// The mode in which the server alone runs the game, and sends its clients frames of what has changed.
import type { World } from '../../world/world.ts';
import type { Reader } from '../wire/bytes.ts';
import { playerStateOf } from '../wire/status.ts';
import type { Connection } from './connection.ts';
import type { Mode } from './mode.ts';
import type { Terms } from './options.ts';
import { Publisher } from './publisher.ts';
import type { TakenSeat } from './seats.ts';

export class Replication implements Mode {
  private readonly publisher: Publisher;

  constructor(
    private readonly world: World,
    private readonly terms: Terms,
  ) {
    this.publisher = new Publisher(world.simulation, terms.catalogue);
  }

  receive(connection: Connection, from: Reader): void {
    connection.readEvent(from);
  }

  entityOf(handle: number): number {
    return this.publisher.visible(handle);
  }

  afterTick(tick: number, seats: readonly TakenSeat[]): void {
    const { interval } = this.terms;
    if (seats.length === 0) return;
    this.publisher.gatherEvents((tick - 1) % interval === 0);
    if (tick % interval === 0) this.broadcast(tick, seats);
  }

  private broadcast(tick: number, seats: readonly TakenSeat[]): void {
    const { publisher, world } = this;
    const frame = publisher.publish(tick);
    let whole: Uint8Array | undefined;
    for (const { connection, ticket, player } of seats) {
      if (!connection.isWelcomed) {
        connection.welcome(ticket);
        connection.sendState((whole ??= publisher.whole(tick)));
      } else {
        if (frame) connection.send(frame);
        connection.sendLoose(publisher.poses.looseMessages(tick, connection.link.maxBytes));
      }
      connection.flush();
      const row = world.rowOf(player);
      const state = row < 0 ? [] : playerStateOf(world.simulation.context.table, this.terms.catalogue, row);
      connection.sendStatus(world.paused, player, state);
    }
  }
}
