// The crabs. Navigation steers them and, as agents, they flow as a crowd. Their own rules are only to turn and to die.
import { Agent, Animation, atan2, circle, Collider, defineComponent, definePrefab, defineSystem } from 'shoal-engine';
import { Flash, HealthBar, MinimapDot, Navigate, Sprite, Transform, Velocity } from 'shoal-engine';
import type { Part, World } from 'shoal-engine';
import { effects } from '../effects.ts';
import { Z, type Picture } from '../pictures.ts';
import { BOLT, BUILDING, CRAB, Health, KEEPER, keepersOf, KING_RADIUS, Phase, ROCK } from './siege.ts';
import { roomIn, Seat, Siege } from './siege.ts';

export const Crab = defineComponent('Crab', {
  /** What it takes from anything that it touches, in a second. */
  bite: 0,
  /** How much of a blast it catches, in scuttlers of the usual horde. */
  bulk: 1,
});

/** What a crab bites, or is hit by. Agents part from each other with no need of contacts. */
export const CRAB_MASK = ROCK | BUILDING | KEEPER | BOLT;

const KINDS = {
  scuttler: { radius: 6.4, speed: 115, health: 1, bite: 0.5, bulk: 1 },
  runner: { radius: 5.6, speed: 160, health: 0.6, bite: 0.7, bulk: 0.8 },
  ironback: { radius: 9.6, speed: 90, health: 12, bite: 1.5, bulk: 2 },
  king: { radius: KING_RADIUS, speed: 80, health: 2500, bite: 18, bulk: 30 },
};

/** The parts of one crab that stands for `weight` of them. */
export function partsOf(kind: keyof typeof KINDS & Picture, weight = 1, vigour = 1): Part[] {
  const { radius, speed, health, bite, bulk } = KINDS[kind];
  const scale = Math.sqrt(weight);
  return [
    circle({ radius: radius * scale, layer: CRAB, mask: CRAB_MASK }),
    Agent({ mass: bulk * weight }),
    Navigate({ speed, agility: 0.1 }),
    Sprite({ frame: kind, width: 3.4 * radius * scale, zIndex: Z.crab }),
    Animation({ fps: speed / 6 }),
    Health({ points: health * weight * vigour }),
    Crab({ bite: bite * scale, bulk: bulk * weight }),
    ...(health > 1 ? [Flash({ seconds: 0 })] : []),
  ];
}

export const KING = definePrefab('King', {
  parts: [
    ...partsOf('king'),
    Agent({ mass: 20_000 }),
    Navigate({ field: 1 }),
    Sprite({ zIndex: Z.king }),
    HealthBar({ max: KINDS.king.health, width: 120, height: 10, above: 90, tint: 0xff5a3c, zIndex: Z.air }),
    MinimapDot({ size: 7, tint: 0xff3060, round: true, zIndex: 1 }),
  ],
});

/** For a horde that shrinks in the night: a `share` of the crabs stay, and grow to stand for the others. */
export function thinOut(world: World, share: number): void {
  const growth = [
    [1 / share, [world.columns(Agent).mass, world.columns(Health).points, world.columns(Crab).bulk]],
    [1 / Math.sqrt(share), [world.columns(Collider).radius, world.columns(Sprite).width, world.columns(Crab).bite]],
  ] as const;
  for (const row of world.query({ all: [Crab], none: [HealthBar] })) {
    if (world.random() < share) {
      for (const [factor, columns] of growth) for (const column of columns) column[row] *= factor;
    } else {
      world.destroy(world.entityAt(row));
      world.resource(Siege).living--;
    }
  }
}

/** An angle is costly, so each crab turns in one tick of this many. */
const TURN_EVERY = 12;

export const turn = defineSystem({
  name: 'turn',
  with: [Navigate],
  reads: { velocity: Velocity },
  writes: { at: Transform },
  run(rows, { velocity, at }, tick) {
    for (let i = tick.number % TURN_EVERY; i < rows.length; i += TURN_EVERY) {
      at.rotation[rows[i]] = atan2(velocity.y[rows[i]], velocity.x[rows[i]]);
    }
  },
});

/** How many crabs the title has: as many as the slowest device asks for. */
export function titleCrabs(world: World): number {
  const asked = keepersOf(world).map((keeper) => Math.max(world.get(keeper, Seat).titleCrabs, 0));
  return asked.length > 0 ? Math.min(...asked, roomIn(world)) : 0;
}

/** By daylight they dig themselves into the sand, and so do those that the title has too many. */
export const burrow = defineSystem({
  name: 'burrow',
  when(world) {
    const { phase, living } = world.resource(Siege);
    return phase === Phase.title ? living > titleCrabs(world) : phase !== Phase.night && phase !== Phase.lost;
  },
  with: [Crab],
  run(rows, _, tick) {
    const chance = tick.resource(Siege).phase === Phase.title ? 0.3 : 0.02;
    let gone = 0;
    for (const row of rows) {
      if (tick.random(row) > chance) continue;
      if (gone++ < 4) effects.burst(tick, 'sand', tick.worldX(row), tick.worldY(row));
      tick.commands.destroy(tick.entityAt(row));
    }
    tick.commands.increment(Siege, 'living', -gone);
  },
});
