import { createWorld } from 'shoal-engine';
import { createServer } from 'shoal-engine/net';
import { expect, onTestFinished, test } from 'vitest';
import { readPins } from './stored.ts';
import { GREETING_GAMES, GUESTS, helloOf, openGuest, openServer, Tap, TICKS } from './wire.ts';

const released = readPins('wire');

test.for(Object.keys(GREETING_GAMES))('the game %s keeps its fingerprint', async (name) => {
  const world = await createWorld(GREETING_GAMES[name], { capacity: 512 });
  onTestFinished(() => world.dispose());
  // A refusal names the line that differs.
  const refusals: string[] = [];
  const server = createServer(world, { onDrop: ({ detail }) => refusals.push(detail) });
  const tap = new Tap(true);
  server.accept(tap);
  tap.hear(released.hellos[name]);
  server.step();
  expect({ refusals, clients: server.clients }).toEqual({ refusals: [], clients: [1] });
  expect(await helloOf(GREETING_GAMES[name])).toBe(released.hellos[name]);
});

test("a server answers the released clients with the released server's bytes", async () => {
  const server = await openServer();
  onTestFinished(() => server.world.dispose());
  for (let tick = 0; tick < TICKS; tick++) server.step(tick, released.fromGuests);
  expect(server.outcome()).toEqual(released.server);
  expect(server.sent).toEqual(released.fromServer);
});

test.for([...GUESTS.keys()])('client %i follows the released server, and answers with the same bytes', async (i) => {
  const guest = await openGuest(i);
  onTestFinished(() => guest.world.dispose());
  for (let tick = 0; tick < TICKS; tick++) guest.step(tick, released.fromServer[i]);
  expect(guest.outcome()).toEqual(released.guests[i]);
  expect(guest.sent).toEqual(released.fromGuests[i]);
});
