// The crabs. Navigation steers them and the solids make them a crowd, so their own rules are only to turn and to die.
import { Animation, atan2, circle, defineComponent, definePrefab, defineSystem, Flash, HealthBar } from 'shoal-engine';
import { MinimapDot, Navigate, Solid, Sprite, Transform, Velocity, type Part } from 'shoal-engine';
import { effects } from '../effects.ts';
import { Z, type Picture } from '../pictures.ts';
import { during, BOLT, BUILDING, CRAB, FULL_HORDE, Health, KEEPER, KING_RADIUS, Phase, ROCK, Siege } from './siege.ts';

export const Crab = defineComponent('Crab', {
  /** What it takes from anything that it touches, in a second. */
  bite: 0,
  /** How much of a blast it catches, in scuttlers of the full horde. */
  bulk: 1,
});

const KINDS = {
  scuttler: { radius: 6.4, speed: 115, health: 1, bite: 0.5, bulk: 1 },
  runner: { radius: 5.6, speed: 160, health: 0.6, bite: 0.7, bulk: 0.8 },
  ironback: { radius: 9.6, speed: 90, health: 12, bite: 1.5, bulk: 2 },
  king: { radius: KING_RADIUS, speed: 80, health: 2500, bite: 18, bulk: 30 },
};

/** The parts of one crab that stands for `weight` of them. */
function partsOf(kind: keyof typeof KINDS & Picture, weight = 1, vigour = 1): Part[] {
  const { radius, speed, health, bite, bulk } = KINDS[kind];
  const scale = Math.sqrt(weight);
  return [
    circle({ radius: radius * scale, layer: CRAB, mask: ROCK | BUILDING | CRAB | KEEPER | BOLT }),
    Solid({ mass: bulk * weight }),
    Navigate({ speed, agility: 0.1 }),
    Sprite({ frame: kind, width: 3.4 * radius * scale, zIndex: Z.crab }),
    Animation({ fps: speed / 6 }),
    Health({ points: health * weight * vigour }),
    Crab({ bite: bite * scale, bulk: bulk * weight }),
  ];
}

export function crabParts(horde: number, vigour: number): Record<'scuttler' | 'runner' | 'ironback', Part[]> {
  const weight = FULL_HORDE / horde;
  return {
    scuttler: partsOf('scuttler', weight, vigour),
    runner: partsOf('runner', weight, vigour),
    ironback: [...partsOf('ironback', weight, vigour), Flash({ seconds: 0 })],
  };
}

export const KING = definePrefab('King', {
  parts: [
    ...partsOf('king'),
    Solid({ mass: 20_000 }),
    Navigate({ field: 1 }),
    Sprite({ zIndex: Z.king }),
    Flash({ seconds: 0 }),
    HealthBar({ max: KINDS.king.health, width: 120, height: 10, above: 90, tint: 0xff5a3c, zIndex: Z.air }),
    MinimapDot({ size: 7, tint: 0xff3060, round: true, zIndex: 1 }),
  ],
});

/** An angle is dear, so each crab turns in one tick of this many. */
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

/** By daylight they dig themselves into the sand. */
export const burrow = defineSystem({
  name: 'burrow',
  when: during(Phase.dawn, Phase.day, Phase.won),
  with: [Crab],
  run(rows, _, tick) {
    for (const row of rows) {
      if (tick.random(row) > 0.02) continue;
      effects.burst(tick, 'sand', tick.worldX(row), tick.worldY(row));
      tick.commands.destroy(tick.entityAt(row));
      tick.commands.increment(Siege, 'living', -1);
    }
  },
});
