// The boss is one nested prefab: a head with a jaw, a jointed tail, and four jointed arms that each end in a turret.
// Every joint only sways about its parent; the hierarchy does the rest. Its eye opens when the last turret is gone.
import {
  defineComponent,
  definePrefab,
  defineSerialScript,
  defineSerialSystem,
  defineSystem,
  NO_ENTITY,
  Replicated,
  sin,
  Sprite,
  Transform,
  Velocity,
  type Entity,
  type Part,
  type World,
} from 'shoal-engine';
import { die, Harm, Health } from './combat.ts';
import { armour, flesh, nearestCraft, Spitter } from './foes.ts';
import { enter, isPlaying, Match, noise, Phase, Roster, Setting } from './match.ts';
import { Depth, HEIGHT, Passing, SECOND, WIDTH } from './sea.ts';
import { Pilot } from './ship.ts';
import { Streams } from './shoals.ts';
import { Fading, spawnFlash, spawnSparks } from './sparks.ts';
import { spawnTitle } from './title.ts';

export const Boss = defineComponent('Boss');

/** Turns to face the nearest craft. */
export const Turret = defineComponent('Turret');

/** Swings `reach` radians to each side of `rest`. */
const Joint = defineComponent('Joint', { rest: 0, reach: 0.15, phase: 0 });

/** For each player. */
const TURRET_POINTS = 50;
const EYE_POINTS = 220;

const piece = (frame: string, depth: number, anchorX = 0.5): Part =>
  Sprite({ frame, anchorX, zIndex: Depth.boss + depth });

const Pod = definePrefab('Pod', {
  parts: [Transform({ x: 104 }), piece('turret', 4), Turret(), ...flesh(44, TURRET_POINTS, 0xffa53c)],
});

/** `links` links, each a child of the one before, and then a turret. */
function arm(links: number, curl: number, phase: number, ...overrides: Part[]): Part {
  const tip = links > 1 ? arm(links - 1, curl, phase - 0.9) : Pod();
  const parts = [Transform({ x: 96 }), piece('arm', -1, 0.12), Joint({ rest: curl, reach: 0.2, phase })];
  return definePrefab('Arm', { parts, children: { tip } })(...overrides);
}

const Fin = definePrefab('Fin', { parts: [piece('fin', -6, 0.04), Joint({ reach: 0.25 })] });

/** Each segment is smaller than its parent. */
function tail(segments: number, ...overrides: Part[]): Part {
  const next = segments > 1 ? tail(segments - 1) : Fin(Transform({ x: 120, scaleX: 1.5, scaleY: 2.2 }));
  const shape = [Transform({ x: 135, scaleX: 0.8, scaleY: 0.8 }), piece('segment', segments - 5, 0.3)];
  const parts = [...shape, Joint({ reach: 0.12, phase: segments }), ...armour(125, 50)];
  return definePrefab('Segment', { parts, children: { next } })(...overrides);
}

const EYE = Transform({ x: -104, y: -52 });

const Leviathan = definePrefab('Leviathan', {
  parts: [Transform({ x: WIDTH + 600, y: HEIGHT / 2 }), piece('head', 1), ...armour(170, 110, 10), Replicated()],
  children: {
    eye: definePrefab('Eye', { parts: [EYE, piece('eye', 2), ...armour(50)] }),
    eyelid: definePrefab('Eyelid', { parts: [EYE, piece('eyelid', 3)] }),
    jaw: definePrefab('Jaw', {
      parts: [Transform({ x: 90, y: 140 }), piece('jaw', 0, 0.9), Joint({ reach: 0.11 }), ...armour(80, -250, 20)],
    }),
    fin: Fin(Transform({ x: 150, y: 120, scaleX: 0.6, scaleY: 0.7 }), piece('fin', 2, 0.04), Joint({ rest: 0.6 })),
    tail: tail(3, Transform({ x: 230, y: 10, scaleX: 1.05, scaleY: 1.05 })),
    crest: arm(3, -0.35, 0, Transform({ x: 0, y: -150 }), Joint({ rest: -1.75 })),
    brow: arm(4, -0.25, 2, Transform({ x: -110, y: -110 }), Joint({ rest: -2.4 })),
    chin: arm(4, 0.25, 4, Transform({ x: -20, y: 170 }), Joint({ rest: 2.55 })),
    belly: arm(2, 0.4, 1, Transform({ x: 150, y: 160 }), Joint({ rest: 1.6 })),
  },
});

export function spawnLeviathan(world: World): void {
  const crew = (world.resource(Roster).crew = Math.max(1, world.query({ all: [Pilot] }).length));
  world.spawn(Leviathan(Boss(), Fight()));
  world.query({ all: [Turret] }).forEach((row, i) => {
    const spitter = Spitter({ period: 2 * SECOND, wait: (2 + i / 2) * SECOND, count: i % 2 === 0 ? 3 : 1, speed: 380 });
    world.add(world.entityAt(row), spitter, Health({ points: TURRET_POINTS * crew }));
  });
  world.emit(noise('roar'));
}

const sway = defineSystem({
  name: 'sway',
  reads: { joint: Joint },
  writes: { at: Transform },
  run(rows, { joint, at }, tick) {
    const beat = 1.7 * tick.number * tick.dt;
    for (const row of rows) at.rotation[row] = joint.rest[row] + joint.reach[row] * sin(beat + joint.phase[row]);
  },
});

const prowl = defineSystem({
  name: 'prowl',
  with: [Boss],
  writes: { at: Transform },
  run(rows, { at }, tick) {
    const seconds = tick.number * tick.dt;
    for (const row of rows) {
      at.x[row] += 0.014 * (0.7 * WIDTH + 110 * sin(0.43 * seconds) - at.x[row]);
      at.y[row] = HEIGHT / 2 + 90 * sin(0.7 * seconds);
      at.rotation[row] = 0.06 * sin(0.7 * seconds - 1.2);
    }
  },
});

const aim = defineSerialSystem({
  name: 'aim',
  after: [sway, prowl],
  run(world) {
    for (const row of world.query({ all: [Turret] })) {
      const craft = nearestCraft(world, world.entityAt(row));
      if (craft === NO_ENTITY) continue;
      const { x, y } = world.worldPosition(craft);
      world.lookAt(world.entityAt(row), x, y);
    }
  },
});

function openEye(boss: Entity, world: World): void {
  const points = EYE_POINTS * world.resource(Roster).crew;
  const spitter = Spitter({ period: 1.1 * SECOND, count: 7, spread: 0.24, speed: 420 });
  world.destroy(world.childNamed(boss, 'eyelid'));
  world.add(world.childNamed(boss, 'eye'), ...flesh(62, points, 0xffe27a), spitter);
  world.emit(noise('roar'));
}

/** Every piece comes loose where it is, and drifts off. */
function shatter(world: World, piece: Entity): void {
  for (const child of world.childrenOf(piece)) {
    world.detach(child, { keepWorld: true });
    shatter(world, child);
  }
  const random = (): number => world.random();
  const burst = { ...world.worldPosition(piece), tint: 0xff6f9b, size: 90 };
  spawnSparks(world, random, world.resource(Setting).online ? 2 : 24, burst);
  spawnFlash(world, burst);
  for (const component of [Boss, Joint, Harm]) world.remove(piece, component);
  const drift = Velocity({ x: 900 * (random() - 0.5), y: 900 * (random() - 0.5), spin: random() - 0.5 });
  world.add(piece, drift, Fading({ seconds: 1.8 }), Replicated());
}

function win(boss: Entity, world: World): void {
  shatter(world, boss);
  // Whatever could still be shot goes with it. Online, the network has no room for all their sparks.
  const { points } = world.columns(Health);
  for (const row of world.query({ all: [Health, Passing] })) {
    if (world.resource(Setting).online) world.destroy(world.entityAt(row));
    else points[row] = 0;
  }
  world.resource(Streams).flow = 0;
  spawnTitle(world);
  enter(world, Phase.won);
  world.emit(noise('won'));
}

function showHealth(boss: Entity, world: World): void {
  const [eye, { points }, { crew }] = [world.childNamed(boss, 'eye'), world.columns(Health), world.resource(Roster)];
  const eyeLeft = world.has(eye, Health) ? points[world.rowOf(eye)] : eye === NO_ENTITY ? 0 : EYE_POINTS * crew;
  const left = world.query({ all: [Turret] }).reduce((sum, turret) => sum + points[turret], eyeLeft);
  world.resource(Match).boss = left / (crew * (EYE_POINTS + 4 * TURRET_POINTS));
}

export const Fight = defineSerialScript({
  name: 'Fight',
  after: [die],
  when: isPlaying,
  steps: ({ goTo, run }) => ({
    turrets: [run('bar', showHealth), goTo('turrets', (_, world) => world.query({ all: [Turret] }).length > 0)],
    opening: [run('open the eye', openEye)],
    eye: [run('bar', showHealth), goTo('eye', (_, world) => world.resource(Match).boss > 0), run('win', win)],
  }),
});

export const leviathanSystems = [sway, prowl, aim];
