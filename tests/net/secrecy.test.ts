// Over random trees, owners, views, fog, joins, breaks, saves and loads, no client's bytes ever hold a value that is
// marked for another. Every value is a word that is used once. A slow twin notes, after each tick, which people may have
// each word, and at the end every byte that each person was sent is searched.
import { arrayField, childOf, defineComponent, defineEvent, defineGame, defineResource } from 'shoal-engine';
import { defineSerialSystem, ForEveryone, ForOwner, intField, NO_ENTITY, Owner, Player } from 'shoal-engine';
import { recipientField, Replicated, senderField, Sight, tilemap, Transform, vision } from 'shoal-engine';
import { expect, test } from 'vitest';
import { CHUNK } from '../../src/net/wire/kinds.ts';
import { shoalError } from '../support/worlds.ts';
import { DELAYED, eventsOf, LOSSY, openNetwork, PERFECT, seeded } from './network.ts';

const PEOPLE = [1, 2, 3, 4];
/** This person has no account, and is known again only by a ticket. */
const GUEST = 4;
const FIRST_WORD = 0x4ec50000;
const SIDE = 256;

const Card = defineComponent('Card', { word: intField() });
const Named = defineEvent('Named', { client: senderField(), person: intField() });
const Whisper = defineEvent('Whisper', { to: recipientField(), word: intField() });
const Bang = defineEvent('Bang', { x: 0, y: 0, word: intField() });
/** By client number, as a game would keep it. */
const People = defineResource('People', { of: arrayField(Int32Array, 512) });
const map = tilemap({ maxWidth: 16, maxHeight: 16 });
const fog = vision(map, { teams: 2 });

const seat = defineSerialSystem({
  name: 'seat',
  run(world) {
    for (const { client, person } of eventsOf(world, Named)) {
      const { of } = world.resource(People);
      if (of[client] !== 0) throw new Error(`the number ${client} has been given out twice`);
      of[client] = person;
      world.spawn(Transform({ x: 50 * person, y: 99 }), Player(), Owner({ client }), Replicated(), Card());
    }
  },
});

function gameWith({ view, teams }) {
  const teamOf = (world, client) => teams[world.resource(People).of[client]];
  return defineGame({
    plugins: [fog],
    systems: [seat],
    components: [ForOwner, ForEveryone],
    resources: [People],
    events: [Named],
    replicate: { components: [Card], events: [Whisper, Bang], view, fog: teams && { teamOf, events: [Bang] } },
    setup: (world) => void map.create(world, { width: 16, height: 16, tileSize: SIDE / 16 }),
  });
}

const floatOf = (word) => new Float32Array(Uint32Array.of(word).buffer)[0];
const lineOf = (world, entity) => (entity === NO_ENTITY ? [] : [entity, ...lineOf(world, world.parentOf(entity))]);

/**
 * What a link has carried. A word can be cut in two by the end of a chunk, and the next chunk's header would then pass for
 * the word's first byte. So chunks are taken without their headers, and joined to the one before.
 */
function contentsOf(link) {
  const unfinished = new Map();
  return link.sent.flatMap((message) => {
    const bytes = Buffer.from(message);
    if (bytes[0] !== CHUNK) return [bytes];
    const headerEnd = 1 + bytes.findIndex((byte, at) => at > 0 && byte < 128);
    const head = bytes.subarray(1, headerEnd).reduceRight((sum, byte) => 128 * sum + (byte & 127), 0);
    const [number, payload] = [head >> 1, bytes.subarray(headerEnd)];
    if (head % 2 === 0) unfinished.set(number, payload);
    return [Buffer.concat([unfinished.get(number - 1) ?? Buffer.alloc(0), payload])];
  });
}

function mayHave(world, teams, person, entity) {
  const line = lineOf(world, entity);
  const keepsSecret = (each, i) => {
    const owned = line.slice(i).find((above) => world.has(above, Owner));
    return (
      world.has(each, ForOwner) && !(owned && world.resource(People).of[world.get(owned, Owner).client] === person)
    );
  };
  const isInFog = (each) => {
    if (!teams || !world.has(each, Sight) || world.get(each, Sight).team === teams[person]) return false;
    const { x, y } = world.worldPosition(each);
    return teams[person] === undefined || !fog.sees(world, teams[person], x, y);
  };
  return line.some((each) => world.has(each, Replicated)) && !line.some(keepsSecret) && !line.some(isInFog);
}

test.each([
  [1, 'owners alone', {}],
  [2, 'views', { view: { width: 90, height: 90 } }],
  [3, 'fog', { teams: [] }],
  [4, 'views and fog', { view: { width: 150, height: 150 }, teams: [] }],
])('no client is sent a word that is for another (seed %i, with %s)', async (seed, _, { view, teams }) => {
  const random = seeded(seed);
  const below = (count) => Math.floor(random() * count);
  const oneOf = (list) => list[below(list.length)];
  const game = gameWith({ view, teams });
  const [allowed, links] = [PEOPLE.map(() => new Set()), PEOPLE.map(() => [])];
  const saves = [];
  let [network, world, words] = [undefined, undefined, 0];
  const newWord = () => FIRST_WORD + ++words;
  const entities = () => Array.from(world.query({ all: [Card] }), (row) => world.entityAt(row));

  function noteAllowed() {
    const [all, { of }] = [entities(), world.resource(People)];
    PEOPLE.forEach((person, i) => {
      for (const entity of all.filter((entity) => mayHave(world, teams, person, entity)))
        allowed[i].add(world.get(entity, Card).word);
      for (const { to, word } of eventsOf(world, Whisper)) if (to === 0 || of[to] === person) allowed[i].add(word);
      for (const { x, y, word } of eventsOf(world, Bang))
        if (!teams || (teams[person] !== undefined && fog.sees(world, teams[person], x, y))) allowed[i].add(word);
    });
  }

  async function restart() {
    const members = network?.members ?? [];
    for (const { up } of members) up.cut();
    const admit = ({ token }) => ({
      identity: Named({ person: Number(token) }),
      account: Number(token) === GUEST ? '' : `account ${token}`,
    });
    network = await openNetwork(game, { seed, graceSeconds: 0.7, admit, world: { capacity: 256 } });
    network.members.push(...members);
    network.onStep = noteAllowed;
    ({ world } = network);
  }

  async function join(person) {
    const conditions = oneOf([PERFECT, PERFECT, DELAYED, LOSSY]);
    const watched = ({ up, down }) => (links[person - 1].push(down), up);
    const reconnect = () => watched(Object.assign(member, network.connect(conditions)));
    const member = await network.add(conditions, game, { capacity: 256, token: String(person), reconnect });
    watched(member);
    member.input = { moveX: below(3) - 1 };
  }

  // A change of who may read is often followed at once by a new word, as when a card is drawn.
  const stamp = (entity, word = newWord()) => {
    world.set(entity, Card, { word });
    world.set(entity, Transform, { rotation: floatOf(word) });
  };
  const toggle = (component) => (entity) =>
    world.has(entity, component) ? world.remove(entity, component) : world.add(entity, component());
  const place = () => ({ x: below(SIDE), y: below(SIDE) });
  const anyClient = () => oneOf([...network.server.clients, below(8)]);
  const spawn = (...parts) => world.count < 40 && stamp(world.spawn(Card(), ...parts));
  const edits = [
    () => spawn(Transform(place()), Replicated()),
    () => spawn(Transform(place()), Owner({ client: anyClient() }), ForOwner()),
    (entity) => spawn(Transform({ x: 9 }), childOf(entity), Replicated()),
    (entity) => below(3) || world.destroy(entity),
    (entity, other = oneOf(entities())) => lineOf(world, other).includes(entity) || world.adopt(other, entity),
    (entity) => world.detach(entity),
    (entity) => world.parentOf(entity) || world.teleport(entity, place()),
    (entity) => world.add(entity, Owner({ client: anyClient() })),
    (entity) => world.add(entity, Sight({ team: below(2), range: below(70) })),
    (entity) => world.remove(entity, Sight),
    ...[ForOwner, ForEveryone, Replicated].map(toggle),
    () => world.emit(Whisper({ to: anyClient(), word: newWord() })),
    () => world.emit(Bang({ ...place(), word: newWord() })),
  ];
  const events = {
    join: () => join(oneOf(PEOPLE)),
    break: () => oneOf(network.members).up.cut(random() < 0.7),
    kick: () => network.server.kick(anyClient()),
    save: () => saves.push(world.save()),
    load: () => world.load(oneOf(saves)),
    changeTeam: () => teams && (teams[oneOf(PEOPLE)] = oneOf([0, 1, undefined])),
    // People come in a new order, and the save is loaded before, between or after them.
    async restart() {
      await restart();
      const order = [...PEOPLE, 0].sort(() => random() - 0.5);
      for (const person of order) {
        if (person === 0) world.load(saves.at(-1));
        else await join(person);
        await play(4);
      }
    },
  };

  async function play(ticks) {
    for (; ticks > 0; ticks--) {
      for (let i = 0; i < 2; i++) {
        const entity = oneOf(entities());
        (entity ? oneOf(edits) : edits[0])(entity);
        for (const each of [entity, oneOf(entities())]) if (each && world.isAlive(each)) stamp(each);
      }
      network.run();
      // Lets `admit` and `reconnect` answer.
      for (let i = 0; i < 8; i++) await undefined;
    }
  }

  teams?.push(undefined, 0, 1, 0, 1);
  await restart();
  for (const person of PEOPLE) await join(person);
  await play(30);
  events.save();
  for (let round = 0; round < 5; round++) {
    for (const name of Object.keys(events).sort(() => random() - 0.5)) {
      if (name === 'restart' && round % 2 === 0) continue;
      await events[name]();
      await play(5 + below(15));
    }
  }

  PEOPLE.forEach((person, i) => {
    const sent = new Set();
    for (const bytes of links[i].flatMap(contentsOf)) {
      for (let at = 0; at + 4 <= bytes.length; at++) {
        const word = bytes.readUInt32LE(at);
        if (word > FIRST_WORD && word <= FIRST_WORD + words) sent.add(word);
      }
      if (bytes.includes('account ')) sent.add('an account');
    }
    expect([person, [...sent].filter((word) => !allowed[i].has(word))]).toEqual([person, []]);
    // The test means something only if each person was sent many words, and was refused many.
    expect(Math.min(sent.size, words - allowed[i].size)).toBeGreaterThan(100);
  });
  for (const { error } of network.members)
    expect(error?.reason ?? 'kicked').toMatch(/kicked|replaced|expired|restarted|closed|silent|unreachable/);
});

test('a client has what its team sees, and the fog to draw, and follows a change of team', async () => {
  const teams = [undefined, 0];
  const game = gameWith({ teams });
  const network = await openNetwork(game, { admit: () => ({ identity: Named({ person: 1 }) }) });
  const { world } = network;
  const put = (word, x, team, range) =>
    world.spawn(Transform({ x, y: 8 }), Sight({ team, range }), Card({ word }), Replicated());
  const [scout] = [put(1, 8, 0, 40), put(2, 200, 1, 0)];
  const member = await network.add();
  await network.settle(() => member.client.ready);
  const shown = () => {
    network.run(40);
    const cards = Array.from(member.world.query({ all: [Card] }), (row) => member.world.columns(Card).word[row]);
    return [cards.sort(), ...[8, 200].map((x) => fog.sees(member.world, teams[1] ?? 0, x, 8))];
  };
  expect(shown()).toEqual([[0, 1], true, false]);
  world.teleport(scout, { x: 190, y: 8 });
  expect(shown()).toEqual([[0, 1, 2], false, true]);
  teams[1] = 1;
  expect(shown()).toEqual([[0, 2], false, false]);
  teams[1] = undefined;
  expect(shown()[0]).toEqual([0]);
});

test('fog is refused with no vision, and in lockstep', async () => {
  const replicate = { fog: { teamOf: () => 0 } };
  await expect(openNetwork(defineGame({ replicate }))).rejects.toEqual(shoalError('INVALID_DEFINITION', /vision/));
  expect(() => defineGame({ replicate: { ...replicate, lockstep: true } })).toThrow(
    shoalError('INVALID_ARGUMENT', /fog/),
  );
});
