// The game behind the golden hash and the soak. It uses all that must give the same bits everywhere: parallel systems
// that spawn and destroy, contacts, events, solids, statics, swept colliders, queries, the hierarchy and the math.
// Its entities are few but spread over many rows, so that a tick is quick and every phase still forks.
import { atan2, box, circle, collision, Confine, cos, defineComponent, defineEvent, defineGame } from 'shoal-engine';
import { definePrefab, defineResource, defineSerialSystem, defineSystem, exp, intField, pow, sin } from 'shoal-engine';
import { Solid, Static, Transform, Velocity } from 'shoal-engine';

export const CAPACITY = 20_000;
const SIDE = 900;
const POPULATION = 600;
const [FISH, WALL, DART] = [1, 2, 4];

const Life = defineComponent('Life', { ticks: intField(), stress: 0 });
const Died = defineEvent('Died', { stress: 0 });
export const Tally = defineResource('Tally', { died: intField(), began: intField(), ended: intField(), stress: 0 });

const Fin = definePrefab('Fin', { parts: [Transform({ x: 9 }), circle({ radius: 2, layer: FISH })] });
const Arm = definePrefab('Arm', {
  parts: [Transform({ x: 12, scaleY: 0.5 }), Velocity({ spin: -3 })],
  children: { fin: Fin },
});
const KINDS = [
  definePrefab('Round', { parts: [circle({ radius: 6, layer: FISH }), Solid({ bounce: 0.5 }), Confine.bounce()] }),
  definePrefab('Square', { parts: [box({ width: 9, height: 7, layer: FISH }), Solid({ mass: 3 }), Confine.clamp()] }),
  definePrefab('Dart', { parts: [circle({ radius: 1, layer: DART, fast: true, events: true }), Confine.wrap()] }),
  definePrefab('Spinner', { parts: [Confine.bounce()], children: { arm: Arm } }),
];

function newborn(random: () => number) {
  const kind = Math.floor(random() * KINDS.length);
  const [heading, speed] = [random() * 7, kind === 2 ? 900 : 80];
  return KINDS[kind](
    Transform({ x: random() * SIDE, y: random() * SIDE, rotation: heading }),
    Velocity({ x: cos(heading) * speed, y: sin(heading) * speed, spin: 1 }),
    Life({ ticks: 10 + Math.floor(random() * 150) }),
  );
}

const swirl = defineSystem({
  name: 'swirl',
  with: [Solid],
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
      tick.commands.spawn(newborn(() => tick.random(row)));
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
  },
});

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: SIDE, maxY: SIDE },
  systems: [swirl, live, count],
  resources: [Tally],
  events: [Died],
  setup(world) {
    for (let i = 0; i < 24; i++) {
      const at = Transform({ x: 160 + i * 24, y: 300 + (i % 2) * 300 });
      world.spawn(at, box({ width: 24, height: 16, layer: WALL }), Solid(), Static());
    }
    const spacers = Array.from({ length: POPULATION }, () => {
      world.spawn(newborn(() => world.random()));
      return [...world.spawnMany(28)];
    });
    for (const spacer of spacers.flat()) world.destroy(spacer);
  },
});
