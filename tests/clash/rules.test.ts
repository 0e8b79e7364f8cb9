// Clash's rules, with no page and with small armies.
import { createWorld, Joined, Left, MoveTo, Transform, Worker } from 'shoal-engine';
import { expect, onTestFinished, test } from 'vitest';
import game, { limitsFor } from '../../examples/clash/game.ts';
import { Battle, BOW, COMPUTER, GiveUp, HORSE, layerOf, Order, Phase } from '../../examples/clash/rules/battle.ts';
import { PIKE, Ready, SIDES, Soldier } from '../../examples/clash/rules/battle.ts';

const worker = () => new Worker(new URL('../../examples/clash/worker.ts', import.meta.url), { type: 'module' });

async function start({ size = 100, online = false, ...options } = {}) {
  const world = await createWorld(game, { params: { maxSize: size, online }, ...limitsFor(size), worker, ...options });
  onTestFinished(() => world.dispose());
  const battle = world.resource(Battle);
  const send = (...events) => (events.forEach((event) => world.emit(event)), world.step());
  if (online) send(Joined({ client: 1 }), Joined({ client: 2 }));
  send(...(online ? [1, 2] : [0]).map((from) => Ready({ from, size })));

  const unitsOf = (team, kind = undefined) =>
    [...world.query({ all: [SIDES[team]] })]
      .map((row) => world.entityAt(row))
      .filter((unit) => kind === undefined || world.get(unit, Soldier).kind === kind);
  const placesOf = (units) => units.map((unit) => world.get(unit, MoveTo)).map(({ x, y }) => ({ x, y }));
  const middle = { x: battle.width / 2, y: battle.height / 2 };
  /** Calls `each` once a second until the battle is over. */
  function fightOn(each = () => {}) {
    for (let second = 0; second < 200 && battle.phase === Phase.fighting; second++) {
      each();
      world.step(60);
    }
  }
  return { world, battle, send, unitsOf, placesOf, middle, fightOn };
}

const sendTo = (units, { x, y }, more = {}) => Order({ units, x0: x, y0: y, x1: x, y1: y, ...more });

test('a side that gives no orders loses', async () => {
  const { battle, unitsOf, fightOn } = await start();
  fightOn();
  expect([battle.phase, battle.winner]).toEqual([Phase.over, 1]);
  expect([...battle.living]).toEqual([unitsOf(0).length, unitsOf(1).length]);
});

test('a side that takes the ring, and sends each kind against the kind that it beats, wins', async () => {
  const { world, battle, unitsOf, middle, fightOn } = await start();
  world.emit(sendTo(unitsOf(0), middle));
  fightOn(() => {
    if (battle.ticks < 800) return;
    for (const [kind, prey] of [
      [PIKE, HORSE],
      [HORSE, BOW],
      [BOW, PIKE],
    ]) {
      const enemy = world.nearest({ ...middle, mask: layerOf(1, prey) });
      const target = world.isAlive(enemy) ? enemy : unitsOf(1)[0];
      world.emit(sendTo(unitsOf(0, kind), world.get(target, Transform)));
    }
  });
  expect([battle.phase, battle.winner]).toEqual([Phase.over, 0]);
});

test('holding the ring wins without a blow, and the next battle starts afresh', async () => {
  const { battle, send, unitsOf, middle, fightOn } = await start({ online: true });
  send(sendTo(unitsOf(1, HORSE), middle, { from: 2 }));
  fightOn();
  expect([battle.winner, ...battle.held, ...battle.living]).toEqual([1, 0, 60, 100, 100]);
  send(Ready({ from: 1, size: 100 }));
  expect(battle.phase).toBe(Phase.over);
  send(Ready({ from: 2, size: 1e9 }));
  expect([battle.phase, ...battle.held, unitsOf(0).length]).toEqual([Phase.fighting, 0, 0, 100]);
});

test('a line has the length that was dragged, with pikes in front, then bows, then horse', async () => {
  const { send, unitsOf, placesOf, middle } = await start();
  const x = middle.x - 380;
  send(Order({ units: unitsOf(0), x0: x, y0: middle.y + 150, x1: x, y1: middle.y - 150 }));
  const [pikes, horse, bows] = [PIKE, HORSE, BOW].map((kind) => placesOf(unitsOf(0, kind)));
  const span = (places, axis) => [Math.min, Math.max].map((end) => end(...places.map((place) => place[axis])));
  const [top, bottom] = span(pikes, 'y');
  expect(Math.abs(bottom - top - 300)).toBeLessThan(30);
  const fromFront = [pikes, bows, horse].flatMap((places) => span(places, 'x').reverse());
  expect(fromFront).toEqual([...fromFront].sort((a, b) => b - a));
  expect(Math.abs(fromFront[0] - x)).toBeLessThan(15);
});

test.for([0, 1])('with ignoresEnemies at %i, bows stop to shoot only on an attack-move', async (ignoresEnemies) => {
  const { world, send, unitsOf, middle } = await start({ online: true });
  const [[bow], [enemy]] = [unitsOf(0, BOW), unitsOf(1, PIKE)];
  world.teleport(bow, { x: middle.x - 60, y: middle.y - 100 });
  world.teleport(enemy, { x: middle.x, y: middle.y + 100 });
  send(sendTo([bow], { x: middle.x + 90, y: middle.y - 100 }, { from: 1, ignoresEnemies }));
  world.step(90);
  expect(world.get(bow, Transform).x > middle.x - 10).toBe(Boolean(ignoresEnemies));
});

test('a client commands only its own soldiers, whatever it sends', async () => {
  const { world, battle, send, unitsOf, placesOf, middle } = await start({ online: true });
  const [own, other] = [unitsOf(0), unitsOf(1)];
  const [ownBefore, otherBefore] = [own, other].map(placesOf);
  send(sendTo(own, middle, { from: 2 }), sendTo(own, middle, { from: 3 }), GiveUp({ from: 3 }));
  expect(placesOf(own)).toEqual(ownBefore);
  send(Order({ from: 1, units: [...own, ...own.slice(50), ...other, battle.flag], x0: -3e38, y0: 3e38, x1: 3e38 }));
  expect(placesOf(own)).not.toEqual(ownBefore);
  expect(placesOf(other)).toEqual(otherBefore);
  expect([world.has(battle.flag, MoveTo), battle.phase]).toEqual([false, Phase.fighting]);
});

test('the computer takes over from a player who leaves, until another joins', async () => {
  const { world, battle, send, unitsOf, placesOf } = await start({ online: true });
  const before = placesOf(unitsOf(1));
  send(Left({ client: 2 }));
  world.step(430);
  expect([...battle.commanders]).toEqual([1, COMPUTER]);
  expect(placesOf(unitsOf(1))).not.toEqual(before);
  send(Joined({ client: 3 }), GiveUp({ from: 3 }));
  expect([battle.phase, battle.winner]).toEqual([Phase.over, 0]);
  send(Left({ client: 1 }), Left({ client: 3 }));
  expect([battle.phase, world.paused]).toEqual([Phase.title, true]);
});

test('a fight gives the same hash on two threads, and after a load under the race checker', async () => {
  // More than one chunk of rows, so that both threads have work.
  const size = 1100;
  const [one, two, loaded] = await Promise.all(
    [{}, { threads: 2 }, { check: true }].map((more) => start({ size, ...more })),
  );
  for (const { world, unitsOf, middle } of [one, two]) {
    for (const unit of unitsOf(0)) {
      const { x, y } = world.get(unit, Transform);
      world.teleport(unit, { x: x + 1000, y });
    }
    world.emit(sendTo(unitsOf(0), { x: 1.5 * middle.x, y: middle.y }));
    world.step(100);
  }
  loaded.world.load(one.world.save());
  for (const { world } of [one, two, loaded]) world.step(10);
  expect(Math.max(...one.battle.living)).toBeLessThan(size);
  expect([two.world.hash(), loaded.world.hash()]).toEqual([one.world.hash(), one.world.hash()]);
});
