import { Transform } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import fort, { Build, map, Restart } from './fixtures/fort.ts';
import { expectInStep, openMatch } from './lockstep-support.ts';
import { DELAYED, LOSSY, PERFECT } from './network.ts';

const level = await loadTiled(new URL('fixtures/fort.tmx', import.meta.url));
const openFort = (crabs) => openMatch(fort, { world: { capacity: 1000, params: { level, crabs } } });

test('with a level, navigation and effects, clients that join while walls go up stay in step, and through a restart', async () => {
  const match = await openFort(300);
  const { network, world } = match;
  const members = [];
  for (const [i, conditions] of [PERFECT, DELAYED, LOSSY].entries()) {
    members[0]?.client.send(Build({ x: 9 + i, y: 5 }));
    members.push(await match.join(conditions));
    members[i].input = { moveY: 1, moveX: i / 2 };
    network.run(61);
  }
  members[0].client.send(Build({ x: 8, y: 6 }));
  network.run(100);
  expect(members.map((member) => map.isWall(member.world, 8, 6))).toEqual([true, true, true]);
  members[0].client.send(Restart());
  network.run(150);
  expect([world, ...members.map((member) => member.world)].some((each) => map.isWall(each, 8, 6))).toBe(false);
  expectInStep(match, members, 90);
});

test("a difference in a map's walls is named, and mended", async () => {
  const match = await openFort(0);
  const member = await match.join();
  map.setWall(member.world, 3, 3, true);
  match.network.until(() => member.client.corrections === 1, 180);
  expect([match.desyncs[0].column, map.isWall(member.world, 3, 3)]).toEqual(['(tilemap)', false]);
});

test("the player is not shown in a map's wall", async () => {
  const match = await openFort(0);
  const member = await match.join(DELAYED);
  const { client, world } = member;
  const seen = [];
  member.input = { moveX: -1 };
  match.network.run(90, () => client.showAhead(() => seen.push(world.get(client.player, Transform).x)));
  // The wall's face is at 32, and the keeper's radius is 10.
  expect(Math.min(...seen)).toBeGreaterThan(40);
  expect(seen.at(-1)).toBeLessThan(44);
});
