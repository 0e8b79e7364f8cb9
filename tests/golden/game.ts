// The game behind the golden hash and the soak. It uses all that must give the same bits everywhere: parallel systems
// that spawn and destroy, contacts, events, solids, statics, swept colliders, queries, the hierarchy and the math.
// It has just enough of each, over enough rows, that every phase forks, here or in annex.ts; see forking.test.ts.
// The parameter `solids` adds the solids, and `sparse` leaves an eighth of the fish, for quick ticks in a long run.
import { Animation, atan2, box, circle, Collider, collision, Confine, cos, defineComponent } from 'shoal-engine';
import {
  defineEvent,
  defineGame,
  definePrefab,
  defineResource,
  defineSerialSystem,
  defineSystem,
  exp,
} from 'shoal-engine';
import { intField, Pattern, pow, sin, Solid, Sprite, Static, Transform, Velocity } from 'shoal-engine';

export const CAPACITY = 24_000;
const SIDE = 750;
const POPULATION = 5000;
const PEBBLES = 2400;
const CHAIN_LINKS = 3;
const CHAINS = 600;
const [FISH, WALL, DART] = [1, 2, 4];

const Life = defineComponent('Life', { kind: intField(), ticks: intField(), stress: 0 });
const Died = defineEvent('Died', { stress: 0 });
export const Tally = defineResource('Tally', { died: intField(), began: intField(), ended: intField(), stress: 0 });

const Fin = definePrefab('Fin', { parts: [Transform({ x: 9 }), circle({ radius: 2, layer: FISH })] });
const Arm = definePrefab('Arm', {
  parts: [Transform({ x: 12, scaleY: 0.5 }), Velocity({ spin: -3 })],
  children: { fin: Fin },
});
const Round = definePrefab('Round', { parts: [circle({ radius: 6, layer: FISH }), Confine.bounce()] });
const Square = definePrefab('Square', { parts: [box({ width: 9, height: 7, layer: FISH }), Confine.clamp()] });
const Dart = definePrefab('Dart', {
  parts: [circle({ radius: 1, layer: DART, fast: true, events: true }), Confine.wrap()],
});
const Spinner = definePrefab('Spinner', { parts: [Confine.bounce()], children: { arm: Arm } });
const Eel = definePrefab('Eel', {
  parts: [
    Pattern.sine({ speed: 70, amplitude: 9, frequency: 2 }),
    Confine.wrap(),
    Sprite({ frame: 'eel' }),
    Animation(),
  ],
});
const SolidRound = (...parts) => Round(Solid({ bounce: 0.5 }), ...parts);
const SolidSquare = (...parts) => Square(Solid({ mass: 3 }), ...parts);
const KINDS = [Round, Square, Dart, Spinner, Eel, SolidRound, SolidSquare];
/** A game has this many kinds: the first, or with solids the last. */
const KINDS_AT_ONCE = 5;

function newborn(kind: number, random: () => number) {
  const [heading, speed] = [random() * 7, KINDS[kind] === Dart ? 900 : 80];
  return KINDS[kind](
    Transform({ x: random() * SIDE, y: random() * SIDE, rotation: heading }),
    Velocity({ x: cos(heading) * speed, y: sin(heading) * speed, spin: 1 }),
    Life({ kind, ticks: 10 + Math.floor(random() * 150) }),
  );
}

const swirl = defineSystem({
  name: 'swirl',
  with: [Collider],
  reads: { transform: Transform, life: Life },
  writes: { velocity: Velocity },
  run(rows, { transform, life, velocity }, tick) {
    for (const row of rows) {
      const toward = atan2(SIDE / 2 - transform.y[row], SIDE / 2 - transform.x[row]) + 0.5;
      const drag = exp(-tick.dt * pow(1 + life.stress[row], 0.25));
      velocity.x[row] = velocity.x[row] * drag + cos(toward) * 4;
      velocity.y[row] = velocity.y[row] * drag + sin(toward) * 4;
    }
  },
});

/** Writes what it also looks up, so the engine keeps a copy of the old values. */
const spread = defineSystem({
  name: 'spread',
  contacts: true,
  writes: { life: Life },
  lookup: { others: Life },
  run(rows, { life, others }, tick) {
    for (const row of rows) {
      const other = tick.contactCount(row) > 0 ? tick.contactRow(row, 0) : row;
      if (tick.has(other, Life)) life.stress[row] = (life.stress[row] + others.stress[other]) / 2;
    }
  },
});

/** Writes Transform, so the engine keeps the positions from before it began. */
const jitter = defineSystem({
  name: 'jitter',
  with: [Pattern],
  writes: { transform: Transform },
  run(rows, { transform }, tick) {
    for (const row of rows) transform.x[row] += tick.random(row) - tick.worldY(row) / SIDE;
  },
});

const nearby = new Uint32Array(16);

const live = defineSystem({
  name: 'live',
  after: [collision],
  contacts: true,
  writes: { life: Life },
  run(rows, { life }, tick) {
    for (const row of rows) {
      for (let i = 0; i < tick.contactCount(row); i++) life.stress[row] += tick.contactDepth(row, i);
      if (--life.ticks[row] > 0) continue;
      tick.commands.emit(Died({ stress: life.stress[row] + tick.within(row, 20, FISH, nearby) }));
      tick.commands.destroy(tick.entityAt(row));
      tick.commands.spawn(newborn(life.kind[row], () => tick.random(row)));
    }
  },
});

const count = defineSerialSystem({
  name: 'count',
  after: [live],
  run(world) {
    const [tally, died] = [world.resource(Tally), world.events(Died)];
    tally.died += died.count;
    tally.began += world.began.count;
    tally.ended += world.ended.count;
    for (let i = 0; i < died.count; i++) tally.stress = tally.stress / 2 + died.stress[i];
    // A static that moves has the statics indexed again.
    if (world.tick % 8 === 0) world.set(world.entityAt(0), Transform, { y: 300 + (world.tick % 32) });
  },
});

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: SIDE, maxY: SIDE },
  frames: { eel: { width: 12, height: 4, count: 5 } },
  systems: [swirl, spread, jitter, live, count],
  resources: [Tally],
  events: [Died],
  setup(world, { solids, sparse }) {
    for (let i = 0; i < 24; i++) {
      const at = Transform({ x: 160 + i * 24, y: 300 + (i % 2) * 300 });
      world.spawn(at, box({ width: 24, height: 16, layer: WALL }), Static(), ...(solids ? [Solid()] : []));
    }
    const anywhere = () => Transform({ x: world.random() * SIDE, y: world.random() * SIDE });
    for (let i = 0; i < PEBBLES; i++) world.spawn(anywhere(), circle({ radius: 1, layer: WALL }), Static());

    const firstKind = solids ? KINDS.length - KINDS_AT_ONCE : 0;
    const fish = (i: number) => newborn(firstKind + (i % KINDS_AT_ONCE), () => world.random());
    // Each link lies in an earlier row than its parent, so that composing a chain takes several waves.
    const link = () => world.spawn(Transform({ x: 5, rotation: world.random() }), Velocity({ spin: 1 }));
    let ends = Array.from({ length: CHAINS }, () => world.spawn(Transform({ x: 5 }), circle({ radius: 2 })));
    for (let level = 1; level <= CHAIN_LINKS; level++) {
      for (let i = 0; i < POPULATION / CHAIN_LINKS; i++) world.spawn(fish(i));
      ends = ends.map((end) => {
        const parent = level < CHAIN_LINKS ? link() : world.spawn(anywhere());
        world.addChild(parent, end);
        return parent;
      });
    }
    if (!sparse) return;
    const everyFish = Array.from(world.query({ all: [Life] }), (row) => world.entityAt(row));
    for (const entity of everyFish.filter((_, i) => i % 8 > 0)) world.destroy(entity);
  },
});
