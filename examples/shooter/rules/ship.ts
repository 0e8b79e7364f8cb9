// A player is a Pilot: an unseen entity that takes input, moves, and lasts as long as the player stays. Its Craft is a
// child that comes and goes, and the craft's guns are children of that, so they shoot wherever they happen to point.
import {
  Animation,
  atan2,
  Child,
  childOf,
  circle,
  Confine,
  cos,
  defineComponent,
  definePrefab,
  defineSystem,
  entityField,
  hierarchy,
  intField,
  Player,
  PlayerInput,
  Replicated,
  sin,
  Sprite,
  Transform,
  Velocity,
  WorldTransform,
  type Entity,
  type Part,
  type World,
} from 'shoal-engine';
import { SEAT_TINTS } from '../pictures.ts';
import { die, Flinching, Harm, Health, Remains, Shield, wound } from './combat.ts';
import { noise } from './match.ts';
import { Depth, HEIGHT, Layer, Passing, SECOND, TAU, WIDTH } from './sea.ts';
import { Fading } from './sparks.ts';

export const FULL_HULL = 100;

/** `wait` is the ticks until a lost craft is replaced. */
export const Pilot = defineComponent('Pilot', {
  seat: intField(),
  craft: entityField(),
  wait: intField(),
  pulses: intField(),
});

export const Craft = defineComponent('Craft', { drones: intField() });

const Gun = defineComponent('Gun', { pilot: entityField(), tint: intField(), wait: intField() });

/** Circles its parent; `phase` is in radians. */
const Escort = defineComponent('Escort', { phase: 0 });

const light = (frame: string, width: number, tint: number, alpha = 1): Part =>
  Sprite({ frame, width, tint, alpha, additive: true, zIndex: Depth.ship - 1 });

const Ship = definePrefab('Ship', {
  parts: [
    Transform(),
    Craft(),
    Sprite({ frame: 'ship', zIndex: Depth.ship }),
    circle({ radius: 22, layer: Layer.ship, mask: Layer.foe | Layer.fish | Layer.venom | Layer.gift }),
    Health({ points: FULL_HULL }),
    Harm({ points: 4 }),
    Shield({ ticks: 2 * SECOND }),
    Flinching(),
  ],
  children: {
    gun: definePrefab('NoseGun', { parts: [Transform({ x: 56, y: 8 })] }),
    lamp: definePrefab('Lamp', { parts: [Transform({ x: 320, y: 4 }), light('beam', 520, 0xbfefff, 0.55)] }),
    wake: definePrefab('Wake', { parts: [Transform({ x: -84, scaleY: 0.3 }), light('glow', 170, 0x4fd8ff)] }),
  },
});

const Drone = definePrefab('Drone', { parts: [Transform(), Sprite({ frame: 'drone', zIndex: Depth.ship })] });

const Missile = definePrefab('Missile', {
  parts: [
    Sprite({ frame: 'missile', anchorX: 0.8, additive: true, zIndex: Depth.spark }),
    circle({ radius: 13, layer: Layer.missile, mask: Layer.foe | Layer.fish, fast: true }),
    Health({ points: 3 }),
    Harm({ points: 1 }),
    Passing({ maxX: WIDTH + 20 }),
    Replicated(),
  ],
});

/** A ring that harms all inside it. Its collider grows with its scale. */
const Pulse = definePrefab('Pulse', {
  parts: [
    Sprite({ frame: 'ring', width: 64, tint: 0x9fefff, additive: true, zIndex: Depth.spark }),
    circle({ radius: 30, layer: Layer.pulse, mask: Layer.foe | Layer.fish | Layer.venom }),
    Harm({ points: 1 }),
    Fading({ seconds: 0.7, growth: 26 }),
    Velocity(),
    Replicated(),
  ],
});

export const seatPosition = (seat: number): { x: number; y: number } => ({
  x: 260,
  y: HEIGHT * [0.62, 0.74, 0.5, 0.38][seat],
});

export function spawnPilot(world: World, seat: number, ...parts: Part[]): Entity {
  const mover = [Transform(seatPosition(seat)), Player({ speed: 620 }), Confine.clamp()];
  return world.spawn(Pilot({ seat }), ...mover, Replicated(), ...parts);
}

/** Gives the pilot a new craft. */
export function launch(world: World, pilot: Entity): void {
  const { seat } = world.get(pilot, Pilot);
  const tint = SEAT_TINTS[seat];
  const craft = world.spawn(Ship(childOf(pilot), Animation({ fps: 0, cell: seat }), Remains({ tint, size: 80 })));
  world.add(world.childNamed(craft, 'gun'), Gun({ pilot, tint }));
  world.set(pilot, Pilot, { craft, pulses: 2, wait: 1.5 * SECOND });
}

/** Where on their circle the drones go, in turns. */
const DRONE_PLACES = [0, 0.5, 0.25, 0.75];

/** Does nothing to a craft that has them all. */
export function addDrone(world: World, craft: Entity): void {
  const { drones } = world.get(craft, Craft);
  if (drones === DRONE_PLACES.length) return;
  const gun = Gun({ pilot: world.parentOf(craft), tint: 0x7fe8ff });
  world.spawn(Drone(childOf(craft), gun, Escort({ phase: TAU * DRONE_PLACES[drones] })));
  world.set(craft, Craft, { drones: drones + 1 });
}

const bank = defineSystem({
  name: 'bank',
  with: [Craft],
  reads: { link: Child },
  writes: { at: Transform },
  lookup: { input: PlayerInput },
  run(rows, { link, at, input }, tick) {
    for (const row of rows)
      at.rotation[row] += 0.15 * (0.2 * input.moveY[tick.rowOf(link.parent[row])] - at.rotation[row]);
  },
});

const escort = defineSystem({
  name: 'escort',
  reads: { escort: Escort },
  writes: { at: Transform },
  run(rows, { escort, at }, tick) {
    for (const row of rows) {
      const angle = escort.phase[row] + 2.4 * tick.number * tick.dt;
      at.x[row] = 74 * cos(angle);
      at.y[row] = 74 * sin(angle);
      at.rotation[row] = 0.1 * sin(angle);
    }
  },
});

const MISSILE_SPEED = 1500;
const RELOAD_TICKS = 8;

const shoot = defineSystem({
  name: 'shoot',
  after: [hierarchy],
  reads: { pose: WorldTransform },
  writes: { gun: Gun },
  lookup: { input: PlayerInput },
  run(rows, { pose, gun, input }, tick) {
    for (const row of rows) {
      if (gun.wait[row] > 0) gun.wait[row]--;
      if (gun.wait[row] > 0 || !(input.buttons[tick.rowOf(gun.pilot[row])] & tick.button('fire'))) continue;
      gun.wait[row] = RELOAD_TICKS;
      // (xx, xy) is where the gun's own x axis points in the world.
      const [aheadX, aheadY, tint] = [pose.xx[row], pose.xy[row], gun.tint[row]];
      const from = Transform({ x: pose.x[row], y: pose.y[row], rotation: atan2(aheadY, aheadX) });
      const velocity = Velocity({ x: MISSILE_SPEED * aheadX, y: MISSILE_SPEED * aheadY });
      tick.commands.spawn(Missile(from, velocity, Sprite({ tint }), Remains({ tint, size: 6 })));
      tick.commands.emit(noise('shot'));
    }
  },
});

const sendPulse = defineSystem({
  name: 'sendPulse',
  reads: { input: PlayerInput, at: Transform },
  writes: { pilot: Pilot },
  run(rows, { input, at, pilot }, tick) {
    for (const row of rows) {
      const able = pilot.pulses[row] > 0 && tick.rowOf(pilot.craft[row]) >= 0;
      if (!able || !(input.pressed[row] & tick.button('pulse'))) continue;
      pilot.pulses[row]--;
      tick.commands.spawn(Pulse(Transform({ x: at.x[row], y: at.y[row] })));
      tick.commands.emit(noise('pulse'));
    }
  },
});

/** A loss this large is a blow, not the nibbling of fish. */
const BLOW = 20;

/** After a blow a craft is safe for a moment, or one enemy would finish it in three ticks. */
const reel = defineSystem({
  name: 'reel',
  after: [wound],
  before: [die],
  with: [Craft],
  reads: { health: Health },
  run(rows, { health }, tick) {
    for (const row of rows) {
      if (health.lost[row] > 0) tick.commands.emit(noise('hurt'));
      if (health.lost[row] >= BLOW) tick.commands.add(tick.entityAt(row), Shield({ ticks: SECOND }));
    }
  },
});

export const shipSystems = [bank, escort, shoot, sendPulse, reel];
