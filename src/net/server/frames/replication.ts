// The mode in which the server alone runs the game, and sends its clients frames of what has changed.
import { ForOwner } from '../../../features/gameplay/replication/components.ts';
import type { ClientFog } from '../../../features/gameplay/replication/options.ts';
import type { World } from '../../../world/world.ts';
import { malformed } from '../../link.ts';
import { playerStateOf } from '../../wire/status.ts';
import type { Mode } from '../mode.ts';
import type { Terms } from '../options.ts';
import type { TakenSeat } from '../seats.ts';
import { Fog } from '../views/fog.ts';
import { Views } from '../views/views.ts';
import type { Audience } from './audience.ts';
import { Broadcast } from './broadcast.ts';
import { Cameras } from './cameras.ts';
import { Mirror } from './mirror.ts';
import { gatherNotices, type Notice } from './notices.ts';
import { PluginMirror } from './plugin-mirror.ts';
import { ResourceMirror } from './resource-mirror.ts';

const isBytes = (bytes: Uint8Array | undefined): bytes is Uint8Array => bytes !== undefined;

export class Replication implements Mode {
  private readonly cameras: Cameras;
  private readonly mirror: Mirror;
  private readonly resources: readonly (ResourceMirror | PluginMirror)[];
  private readonly fog: Fog | undefined;
  private readonly audience: Audience;
  /** The events since the last frame began. */
  private readonly notices: Notice[] = [];

  constructor(
    private readonly world: World,
    private readonly terms: Terms,
  ) {
    const { catalogue } = terms;
    const { game, components } = world.simulation.context.schema;
    this.cameras = new Cameras(world);
    this.mirror = new Mirror(world.simulation, catalogue, this.cameras);
    this.resources = [
      ...catalogue.resources.map((sent, i) => new ResourceMirror(sent, i, this.mirror.visible)),
      ...catalogue.plugins.map(
        (plugin, i) => new PluginMirror(world.simulation, plugin, catalogue.resources.length + i),
      ),
    ];
    const hasRecipients = catalogue.events.some(({ recipientField }) => recipientField !== undefined);
    const { view, fog } = game.replicate ?? {};
    this.fog = fog && new Fog(world, fog as ClientFog<World>, this.mirror);
    const isSelective = view || fog || components.includes(ForOwner) || hasRecipients;
    this.audience = isSelective ? new Views(world, this.mirror, this.cameras, this.fog) : new Broadcast(this.mirror);
  }

  receive(): void {
    malformed('it is of an unknown kind');
  }

  entityOf(handle: number): number {
    return this.mirror.visible(handle);
  }

  afterTick(tick: number, seats: readonly TakenSeat[]): void {
    const { interval, catalogue } = this.terms;
    this.cameras.update((client) => seats.some((seat) => seat.client === client));
    if (seats.length === 0) return;
    if ((tick - 1) % interval === 0) this.notices.length = 0;
    gatherNotices(this.notices, this.world.simulation.context.events, catalogue, this.fog?.visibility);
    if (tick % interval === 0) this.sendFrames(tick, seats);
  }

  private sendFrames(tick: number, seats: readonly TakenSeat[]): void {
    const { audience, world, notices } = this;
    const { table } = world.simulation.context;
    this.mirror.update();
    const resources = this.resources.map((resource) => resource.update()).filter(isBytes);
    let whole: Uint8Array[] | undefined;
    const wholeResources = (): Uint8Array[] => (whole ??= this.resources.map((each) => each.whole()).filter(isBytes));
    audience.beginFrame({ tick, resources, wholeResources, notices }, seats);
    for (const seat of seats) {
      const { connection, ticket, player } = seat;
      const { frame, loose } = audience.deliveryFor(seat);
      if (!connection.isWelcomed) {
        connection.welcome(ticket);
        connection.sendState(frame!);
      } else if (frame) connection.send(frame);
      if (loose.length > 0) connection.sendLoose(loose);
      connection.flush();
      const row = world.rowOf(player);
      if (this.mirror.visible(player) === 0 || audience.hides?.(seat, row)) connection.sendStatus(world.paused, 0, []);
      else connection.sendStatus(world.paused, player, playerStateOf(table, this.terms.catalogue, row));
    }
  }
}
