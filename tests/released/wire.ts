// One session of the pond, in which the server and each client can be played alone against what the others once sent.
import { cos, createWorld, defineGame, sin, type Game } from 'shoal-engine';
import { createClient, createServer, type Link } from 'shoal-engine/net';
import { garden, garden3d } from './games/garden.ts';
import { pond, Quack, Splash } from './games/pond.ts';
import { yard } from './games/yard.ts';

export const TICKS = 130;
/** The first is on a reliable link. The second comes late on one that loses messages, and is kicked. */
export const GUESTS = [
  { reliable: true, from: 0, until: TICKS },
  { reliable: false, from: 10, until: 112 },
];
const OPTIONS = { capacity: 256, seed: 5 };

/** For each tick, the messages that one end sent in it, in base64 with spaces between them. */
export type Transcript = string[];

/** One end of a link, which writes down what it sends and is told what it hears. */
export class Tap implements Link {
  readonly maxBytes = 1200;
  readonly buffered = 0;
  readonly sent: Transcript = [];
  private pending: string[] = [];
  private heard = 0;
  private onMessage?: (message: Uint8Array) => void;

  constructor(readonly reliable: boolean) {}

  send(message: Uint8Array): void {
    this.pending.push(Buffer.from(message).toString('base64'));
  }

  listen(onMessage: (message: Uint8Array) => void): void {
    this.onMessage = onMessage;
  }

  close(): void {}

  endTick(): void {
    this.sent.push(this.pending.splice(0).join(' '));
  }

  hear(messages = ''): void {
    for (const message of messages.split(' ').filter(Boolean)) {
      if (this.reliable || ++this.heard % 7 !== 0) this.onMessage?.(new Uint8Array(Buffer.from(message, 'base64')));
    }
  }
}

/** Messages take this many ticks to arrive. */
const DELAY = 3;

export async function openServer() {
  const world = await createWorld(pond, OPTIONS);
  const drops: string[] = [];
  const server = createServer(world, {
    onDrop: ({ client, reason, detail }) => drops.push(`${client} ${reason}: ${detail}`),
  });
  const taps = GUESTS.map(({ reliable }) => new Tap(reliable));
  return {
    world,
    sent: taps.map((tap) => tap.sent),
    step(tick: number, fromGuests: Transcript[]): void {
      GUESTS.forEach(({ from, until }, i) => {
        if (tick === from) server.accept(taps[i]);
        if (tick === until) server.kick(i + 1, 'time is up');
        taps[i].hear(fromGuests[i][tick - DELAY]);
      });
      if (tick === 80) world.reset();
      server.step();
      for (const tap of taps) tap.endTick();
    },
    outcome: () => ({ hash: world.hash(), clients: server.clients, drops }),
  };
}

export async function openGuest(index: number) {
  const { reliable, from, until } = GUESTS[index];
  const tap = new Tap(reliable);
  const client = await createClient(pond, tap, OPTIONS);
  const [hashes, splashes]: string[][] = [[], []];
  return {
    world: client.world,
    sent: tap.sent,
    step(tick: number, fromServer: Transcript): void {
      if (tick >= from && tick < until) {
        tap.hear(fromServer[tick - DELAY]);
        if (client.ready && tick % 30 === 15) client.send(Quack({ pitch: tick, about: client.player }));
        client.step({
          moveX: cos(tick / 11 + index),
          moveY: sin(tick / 7),
          aimX: tick,
          aimY: 3,
          buttons: +(tick % 20 < 2),
        });
        const { count, client: sender, pitch } = client.world.events(Splash);
        for (let i = 0; i < count; i++) splashes.push(`tick ${tick}: ${pitch[i]} from ${sender[i]}`);
        if (tick % 10 === 9) hashes.push(client.world.hash());
      }
      tap.endTick();
    },
    outcome() {
      const { number, ready, player, corrections } = client;
      return { number, ready, player, corrections, entities: client.world.count, splashes, hashes };
    },
  };
}

export const GREETING_GAMES = { empty: defineGame({}), garden, garden3d, yard, pond } as Record<string, Game>;

/** A client's first message, which holds its game's fingerprint. */
export async function helloOf(game: Game): Promise<string> {
  const tap = new Tap(true);
  const client = await createClient(game, tap, OPTIONS);
  client.step();
  tap.endTick();
  await client.dispose();
  return tap.sent[0];
}
