// A server and its clients in one thread, joined by simulated links. Time is counted in ticks.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createClient, createServer } from 'shoal-engine/net';
import { onTestFinished } from 'vitest';
import { MULBERRY_STEP, mulberryOutput } from '../../src/core/math/random.ts';
import { openWorld } from '../support/worlds.ts';

export const PERFECT = { reliable: true };
/** 150 ms each way. */
export const DELAYED = { reliable: true, delay: 9 };
/** The same, with up to 100 ms of jitter, which reorders, 10% loss and 2% repeats. */
export const LOSSY = { reliable: false, delay: 9, jitter: 6, loss: 0.1, repeat: 0.02 };

export function seeded(seed) {
  return () => mulberryOutput((seed = (seed + MULBERRY_STEP) | 0));
}

/** One end of a link. `sent` keeps all that it was given. */
class End {
  maxBytes = 1200;
  buffered = 0;
  sent = [];
  inFlight = [];
  now = 0;
  closed = false;
  isCut = false;
  peer;
  onMessage;
  onClose;

  constructor(
    public conditions,
    private random,
  ) {}

  get reliable() {
    return this.conditions.reliable;
  }

  get bytes() {
    return this.sent.reduce((sum, message) => sum + message.length, 0);
  }

  send(message) {
    const { delay = 0, jitter = 0, loss = 0, repeat = 0 } = this.conditions;
    if (message.length > this.maxBytes) throw new Error(`a message of ${message.length} bytes does not fit the link`);
    this.sent.push(message);
    for (let copies = this.random() < repeat ? 2 : 1; copies > 0; copies--) {
      if (this.random() >= loss) this.inFlight.push({ message, due: this.now + delay + this.random() * jitter });
    }
  }

  listen(onMessage, onClose) {
    Object.assign(this, { onMessage, onClose });
  }

  close() {
    this.closed = true;
  }

  /** Breaks the link both ways. If `noticed`, both ends hear of it. */
  cut(noticed = true) {
    this.isCut = this.peer.isCut = true;
    if (noticed) for (const end of [this, this.peer]) end.onClose();
  }

  deliver() {
    if (this.isCut) return;
    const arrived = this.inFlight.filter(({ due }) => due <= this.now).sort((a, b) => a.due - b.due);
    this.inFlight = this.inFlight.filter(({ due }) => due > this.now);
    this.now++;
    for (const { message } of arrived) this.peer.onMessage?.(message);
    if (this.closed && this.reliable && this.inFlight.length === 0) this.peer.onClose?.();
  }
}

export async function openNetwork(game, { seed = 1, world: worldOptions = {}, ...options } = {}) {
  const world = await openWorld(game, worldOptions);
  const drops = [];
  const server = createServer(world, { onDrop: (drop) => drops.push(drop), ...options });
  const random = seeded(seed);
  const ends = [];
  const members = [];

  const network = {
    world,
    server,
    drops,
    members,

    /** A link that the server has accepted: `up` is the client's end and `down` the server's. */
    connect(conditions = PERFECT) {
      const [up, down] = [new End(conditions, random), new End(conditions, random)];
      [up.peer, down.peer] = [down, up];
      ends.push(up, down);
      server.accept(down);
      return { up, down };
    },

    /** A client that `run` steps `pace` times a tick with `input`, calling `onStep` after each. */
    async add(conditions = PERFECT, clientGame = game, clientOptions = {}) {
      const { up, down } = network.connect(conditions);
      const client = await createClient(clientGame, up, { capacity: 4096, ...clientOptions });
      onTestFinished(() => client.dispose());
      const member = { client, world: client.world, up, down, input: {}, pace: 1, owed: 0, error: undefined };
      members.push(member);
      return member;
    },

    async join(conditions) {
      const member = await network.add(conditions);
      network.until(() => member.client.ready);
      network.run(6);
      return member;
    },

    run(ticks = 1, beforeTick) {
      for (let tick = 0; tick < ticks; tick++) {
        beforeTick?.(tick);
        for (const member of members) stepMember(member);
        for (const end of ends) end.deliver();
        server.step();
        network.onStep?.();
      }
    },

    /** Like `until`, but promises settle between ticks. */
    async settle(condition, limit = 3000) {
      for (; !condition(); network.run()) {
        if (limit-- === 0) throw new Error(`never came true: ${condition}`);
        await nextTurn();
      }
    },

    until(condition, limit = 3000) {
      for (; !condition(); network.run()) if (limit-- === 0) throw new Error(`never came true: ${condition}`);
    },
  };
  return network;
}

function stepMember(member) {
  for (member.owed += member.pace; member.owed >= 1 && !member.error; member.owed--) {
    try {
      member.client.step(member.input);
    } catch (error) {
      if (error.name !== 'ShoalError') throw error;
      member.error = error;
      return;
    }
    member.onStep?.();
  }
}

/** A world's last events of one type, as objects. */
export function eventsOf(world, type) {
  const { count, ...columns } = world.events(type);
  return Array.from({ length: count }, (_, i) =>
    Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[i]])),
  );
}
