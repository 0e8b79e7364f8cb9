// A game as it was written for release 0.1.0, with most of that release's exports and no solids. Whatever it asks of
// the engine ends up in a component or in `Tally`, so that its hash covers the answers.
import { aabbIntersect, Animation, arrayField, atan2, bitsField, box, Camera, Child, childOf } from 'shoal-engine';
import { circle, Collider, collision, Confine, cos, defineComponent, defineEvent, defineGame } from 'shoal-engine';
import { definePrefab, defineResource, defineSerialSystem, defineSystem, entityField, exp } from 'shoal-engine';
import { frameId, hierarchy, intField, movement, NO_ENTITY, Parent, Pattern, Player, PlayerInput } from 'shoal-engine';
import { pow, ScreenTransform, ScrollingBackground, sin, sphere, sphereIntersect, Sprite, Static } from 'shoal-engine';
import { Transform, Velocity, WorldTransform, wrapAngle } from 'shoal-engine';
import type { Entity, Game, Part, Point, System, World } from 'shoal-engine';

export interface GardenParams {
  bugs?: number;
}

const SIDE = 400;
const [BUG, HEDGE, SEED, KEEPER] = [1, 2, 4, 8];

// Games of this time have names that later features may want.
const Lifetime = defineComponent('Lifetime', { ticks: intField(60) });
const Goal = defineComponent('Goal', { target: entityField(), seen: bitsField(), pull: 0.5 });
const Label = defineComponent('Label');
const Health = defineComponent('Health', { points: 6, bruise: 0 });
const Hit = defineEvent('Hit', { victim: entityField(), time: 0 });
export const Rain = defineEvent('Rain', { drops: intField(1) });
export const Tally = defineResource('Tally', {
  keeper: entityField(),
  tower: entityField(),
  hits: intField(),
  deaths: intField(),
  began: intField(),
  ended: intField(),
  drops: intField(),
  pausedTicks: intField(),
  digest: intField(),
  lanes: arrayField(Uint16Array, 8),
});

const Leaf = definePrefab('Leaf', { parts: [Transform({ x: 10 }), circle({ radius: 4, offsetX: 2, layer: HEDGE })] });
const Branch = definePrefab('Branch', {
  parts: [Transform({ x: 20, scaleY: 0.5, rotationX: 0.2 }), Velocity({ spin: -2 })],
  children: { leaf: Leaf },
});
const Tower = definePrefab('Tower', {
  parts: [Transform({ scaleX: 1.5, rotationY: 0.3 }), Velocity({ spin: 1 }), Sprite({ frame: 'tower' })],
  children: { left: Branch(Transform({ x: -20 })), right: Branch },
});
const Bug = definePrefab('Bug', { parts: [Health(), Goal(), Sprite({ frame: 'bug' }), Animation({ fps: 20 })] });

function newBug(random: () => number): Part {
  const kind = Math.floor(random() * 4);
  const shape =
    kind % 2 ? sphere({ radius: 3 + kind, layer: BUG }) : box({ width: 8, height: 5 + kind, depth: 6, layer: BUG });
  return Bug(
    Transform({ x: random() * SIDE, y: random() * SIDE, z: random() * 8 - 4 }),
    Velocity({ x: random() * 160 - 80, y: random() * 160 - 80, z: random() * 8 - 4 }),
    shape,
    [Confine.bounce(), Confine.bounce(), Confine.clamp(), Confine.wrap()][kind],
  );
}

const nearby = new Uint32Array(8);

const navigation = defineSystem({
  name: 'navigation',
  before: [movement],
  without: [Pattern],
  reads: { transform: Transform },
  writes: { velocity: Velocity, goal: Goal },
  lookup: { health: Health },
  run(rows, { transform, velocity, goal, health }, tick) {
    for (const row of rows) {
      const at: Point = { x: transform.x[row], y: transform.y[row], z: transform.z[row] };
      if (tick.rowOf(goal.target[row]) < 0) goal.target[row] = tick.nearest({ ...at, mask: HEDGE, maxDistance: 90 });
      const target = tick.rowOf(goal.target[row]);
      const toward = target < 0 ? tick.random(row) * 7 : atan2(tick.worldY(target) - at.y, tick.worldX(target) - at.x);
      const drag = exp(-tick.dt * pow(goal.pull[row], 1.5));
      velocity.x[row] = velocity.x[row] * drag + cos(toward) * 3;
      velocity.y[row] = velocity.y[row] * drag + sin(toward) * 3;
      goal.seen[row] = tick.within(row, 4, BUG, nearby) > 0 ? 0x80000000 + health.points[nearby[0]] : 0;
      if (tick.raycast({ ...at, dx: 1, dy: 1, mask: HEDGE, maxDistance: 30 })) goal.seen[row] |= 0x100;
      if (tick.overlap({ ...at, mask: HEDGE }, undefined, nearby) > 0) goal.seen[row] |= 0x200;
    }
  },
});

const sow = defineSystem({
  name: 'sow',
  reads: { input: PlayerInput, transform: Transform },
  run(rows, { input, transform }, tick) {
    for (const row of rows) {
      if (input.pressed[row] & tick.button('hop')) tick.commands.teleport(tick.entityAt(row), { x: 200, y: 180 });
      if (!(input.buttons[row] & tick.button('sow'))) continue;
      const heading = wrapAngle(atan2(input.aimY[row] - transform.y[row], input.aimX[row] - transform.x[row]));
      const seed = tick.commands.spawn(
        Transform({ x: transform.x[row], y: transform.y[row] }),
        Velocity({ x: cos(heading) * 1500, y: sin(heading) * 1500 }),
        circle({ radius: 2, layer: SEED, mask: BUG | HEDGE, fast: true, events: true }),
        Lifetime({ ticks: 5 }),
      );
      tick.commands.addChild(seed, tick.commands.spawn(Transform({ x: -3 }), Label()));
    }
  },
});

const age = defineSystem({
  name: 'age',
  after: [hierarchy],
  writes: { lifetime: Lifetime },
  run(rows, { lifetime }, tick) {
    for (const row of rows) if (--lifetime.ticks[row] <= 0) tick.commands.destroy(tick.entityAt(row));
  },
});

const bruise = defineSystem({
  name: 'bruise',
  after: [collision],
  contacts: true,
  writes: { health: Health },
  lookup: { collider: Collider },
  run(rows, { health, collider }, tick) {
    for (const row of rows) {
      const bug = tick.entityAt(row);
      for (let i = 0; i < tick.contactCount(row); i++) {
        const slant = tick.contactNormalX(row, i) + 2 * tick.contactNormalY(row, i) + 3 * tick.contactNormalZ(row, i);
        health.bruise[row] = health.bruise[row] / 2 + tick.contactDepth(row, i) * slant;
        if (collider.layer[tick.contactRow(row, i)] === BUG || !tick.contactBegan(row, i)) continue;
        tick.commands.increment(bug, Health, 'points', -3);
        tick.commands.emit(Hit({ victim: bug, time: tick.contactTime(row, i) }));
      }
      if (health.points[row] > 0) continue;
      tick.commands.increment(Tally, 'deaths', 1);
      tick.commands.destroy(bug);
      tick.commands.spawn(newBug(() => tick.random(row)));
      tick.commands.spawn(
        Transform({ x: tick.worldX(row), y: tick.worldY(row), z: tick.worldZ(row) }),
        Sprite({ frame: 'bug', additive: true }),
        Animation({ fps: 30, loop: false, destroy: true }),
      );
    }
  },
});

const shine = defineSystem({
  name: 'shine',
  after: [bruise],
  with: [Player],
  run(rows, _columns, tick) {
    for (const row of rows) {
      const keeper = tick.entityAt(row);
      tick.commands.set(keeper, Sprite, { tint: tick.events(Hit).count + tick.resource(Tally).drops });
      if (tick.has(row, Label)) tick.commands.remove(keeper, Label);
      else if (tick.number % 7 === 0) tick.commands.add(keeper, Label());
    }
  },
});

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** Folds numbers into the tally's digest, in order. */
function note(world: World, ...numbers: number[]): void {
  const tally = world.resource(Tally);
  let { digest } = tally;
  for (const number of numbers) {
    float[0] = number + 0;
    digest = (Math.imul(digest, 31) + floatBits[0]) | 0;
  }
  tally.digest = digest;
}

const count = defineSerialSystem({
  name: 'count',
  after: [bruise],
  run(world) {
    const [tally, hits, { contacts, began, ended }] = [world.resource(Tally), world.events(Hit), world];
    tally.hits += hits.count;
    tally.began += began.count;
    tally.ended += ended.count;
    for (const drops of world.events(Rain).drops) tally.drops += drops;
    for (let i = 0; i < hits.count; i++) tally.lanes[hits.victim[i] % 8] += 1 + hits.time[i] * 100;
    for (let i = 0; i < began.count; i++) note(world, began.entityA[i], began.entityB[i]);
    for (let i = 0; i < ended.count; i++) note(world, ended.entityA[i], ended.entityB[i]);
    for (let i = 0; i < contacts.count; i++) {
      note(world, contacts.rowA[i], contacts.rowB[i], contacts.depth[i], contacts.time[i]);
      note(world, contacts.normalX[i], contacts.normalY[i], contacts.normalZ[i]);
    }

    const at = world.worldPosition(tally.keeper);
    const hit = world.raycast({ ...at, dx: cos(world.tick), dy: sin(world.tick), ignore: tally.keeper });
    if (hit) note(world, hit.entity, hit.distance, hit.x, hit.y, hit.z, hit.normalX, hit.normalY, hit.normalZ);
    note(world, world.nearest({ ...at, mask: BUG }), ...world.overlap(at, box({ width: 60, height: 40, depth: 9 })));
    note(world, world.within(world.rowOf(tally.keeper), 30, BUG | HEDGE, nearby), world.count);
    note(
      world,
      Number(aabbIntersect({ min: [at.x, at.y], max: [at.x + 9, at.y + 9] }, { min: [0, 0], max: [200, 400] })),
    );
    note(world, Number(sphereIntersect({ center: [at.x, at.y], radius: 9 }, { center: [200, 200], radius: 20 })));
  },
});

const prune = defineSerialSystem({
  name: 'prune',
  when: (world) => world.tick % 10 === 0,
  run(world) {
    const { keeper, tower } = world.resource(Tally);
    const [left, right] = [world.childNamed(tower, 'left'), world.childNamed(tower, 'right')];
    const bud: Entity = world.spawn(Leaf(), childOf(left));
    world.adopt(right, bud, { keepWorld: true });
    world.lookAt(bud, 0, 0);
    const { x, y, z, xx, yy, zx } = world.get(bud, WorldTransform);
    note(world, x, y, z, xx, yy, zx, world.distanceTo(bud, keeper), world.parentOf(bud));
    note(world, world.get(bud, Child).previousSibling, world.get(right, Parent).firstChild);
    const buds = world.childrenOf(right);
    if (buds.length > 3) {
      world.removeChild(right, buds[1]);
      world.detach(buds[2], { keepWorld: true });
      world.add(buds[2], Lifetime({ ticks: 15 }));
    }

    const hedges = world.query({ all: [Static], any: [Collider, Sprite], none: [Label] });
    const hedge = world.entityAt(hedges[Math.floor(world.random() * hedges.length)]);
    world.set(hedge, Transform, { x: world.random() * SIDE });
    const { offset, bit } = world.maskBit(Sprite);
    const { frame } = world.columns(Sprite);
    for (const row of world.query({ all: [Pattern] }))
      if (world.masks[offset + row] & bit) frame[row] = frameId('tower');
  },
});

const wait = defineSerialSystem({
  name: 'wait',
  whilePaused: true,
  run(world) {
    if (world.paused) world.resource(Tally).pausedTicks++;
  },
});

function setup(world: World, { bugs = 60 }: GardenParams): void {
  const tally = world.resource(Tally);
  const keeper = (tally.keeper = world.spawn(
    Transform({ x: 200, y: 200 }),
    Player({ speed: 150 }),
    Confine.clamp(),
    Sprite({ round: true }),
    circle({ radius: 8, layer: KEEPER, events: true }),
  ));
  tally.tower = world.spawn(Tower(Transform({ x: 140, y: 160 })));
  world.spawn(Transform(), Camera({ follow: keeper, smoothing: 0.2, zoom: 2 }));
  world.spawn(Transform(), Sprite({ frame: 'tower' }), ScrollingBackground({ speed: 40, parallax: 0.5 }));
  const panel = world.spawn(ScreenTransform({ anchor: 'top-right', x: -10 }), Sprite({ width: 20, height: 5 }));
  world.spawn(ScreenTransform({ y: 8 }), Sprite(), childOf(panel));
  for (let i = 0; i < 8; i++) {
    const shape =
      i % 2 ? box({ min: [-20, -4, -9], max: [20, 6, 9], layer: HEDGE }) : circle({ radius: 9, layer: HEDGE });
    world.spawn(Transform({ x: 30 + i * 48, y: 100 + (i % 3) * 100 }), shape, Static());
  }
  const wave = { speed: 200, amplitude: 20, frequency: 2, phase: 1 };
  const patterns = [Pattern.linear({ speed: 200 }), Pattern.sine(wave), Pattern.zigzag(wave)];
  for (const pattern of [...patterns, Pattern.follow({ speed: 50, target: keeper })]) {
    world.spawn(
      Transform({ x: 100, y: 50, rotation: 0.7 }),
      pattern,
      Sprite(),
      circle({ radius: 5 }),
      Confine.destroy(),
    );
  }
  for (const label of world.spawnMany(3, Label(), Goal({ target: NO_ENTITY }))) world.remove(label, Goal);
  for (let i = 0; i < bugs; i++) world.spawn(newBug(() => world.random()));
}

const systems: System[] = [navigation, sow, age, bruise, shine, count, prune, wait];

function gardenOf(dimensions: 2 | 3): Game<GardenParams> {
  return defineGame({
    dimensions,
    tickRate: dimensions === 2 ? 60 : 50,
    bounds: { minX: 0, minY: 0, maxX: SIDE, maxY: SIDE, minZ: -6, maxZ: 6 },
    frames: { bug: { width: 8, height: 8, count: 4 }, tower: { width: 32, height: 48 } },
    buttons: ['sow', 'hop'],
    components: [Label],
    resources: [Tally],
    events: [Hit, Rain],
    systems,
    setup,
  });
}

export const garden = gardenOf(2);
export const garden3d = gardenOf(3);

/** Plays as a player and a page would: input in every tick, an event now and then, and a pause. */
export function tendGarden(world: World, ticks: number): void {
  for (let i = 0; i < ticks; i++) {
    const { tick } = world;
    const buttons = (tick % 3 === 0 ? world.button('sow') : 0) | (tick % 25 === 24 ? world.button('hop') : 0);
    const [aimX, aimY] = [200 + 150 * cos(tick), 200 + 150 * sin(tick)];
    const input = { sequenceId: tick, moveX: cos(tick / 9), moveY: sin(tick / 5), aimX, aimY, angle: tick, buttons };
    if (tick < 70) world.inputToSlot(0, input);
    else world.input(world.resource(Tally).keeper, input);
    if (tick % 8 === 0) world.emit(Rain({ drops: tick }));
    world.paused = tick >= 33 && tick < 36;
    world.step();
  }
}
