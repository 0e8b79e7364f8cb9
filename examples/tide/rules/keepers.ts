// The players. At night a keeper shoots at the nearest crab or where it aims, and sounds the horn.
import { Agent, Animation, atan2, Camera, CameraShake, CameraSnap, circle, collision, Confine } from 'shoal-engine';
import { defineComponent, definePrefab, defineSystem, entityField, Glow, HealthBar, intField } from 'shoal-engine';
import { MinimapDot, Owner, Player, PlayerInput, Sprite, Transform, Velocity } from 'shoal-engine';
import type { Entity, World } from 'shoal-engine';
import { SEAT_TINTS, Z } from '../pictures.ts';
import { Blast, shoot } from './damage.ts';
import { lamp } from './lighting.ts';
import { CELL, CRAB, Health, Heard, KEEPER, map, Phase, Seat, SECOND, Siege } from './siege.ts';
import { angleBetween, crabNear } from './towers.ts';
import { boost } from './upgrades.ts';

export const BUTTONS = ['fire', 'horn', 'repair'];

const SPEED = 380;
const GUN = { range: 520, reload: 7, damage: 9, size: 40 };
export const HORN = { reload: 12 * SECOND, radius: 300, damage: 8 };
const MAX_HEALTH = 25;
/** How long a keeper who was overrun is too dazed to fight, or to be hurt. */
const DAZED_TICKS = 4 * SECOND;
/** Where each seat starts, in cells to the east of the lighthouse's door. */
const DOORSTEPS = [-1, 1, -3, 3];

export const Keeper = defineComponent('Keeper', {
  reload: intField(),
  hornReload: intField(),
  dazed: intField(),
  camera: entityField(),
});

const KEEPER_PREFAB = definePrefab('Keeper', {
  parts: [
    Seat(),
    PlayerInput(),
    Player({ speed: SPEED }),
    circle({ radius: 20, layer: KEEPER, mask: CRAB }),
    Agent({ team: 1, mass: 400 }),
    Confine.clamp(),
    Sprite({ frame: 'keeper', zIndex: Z.keeper }),
    Glow(),
    Health({ points: MAX_HEALTH, max: MAX_HEALTH }),
    HealthBar({ max: MAX_HEALTH, width: 50, height: 7, above: 44, hideWhenFull: true }),
  ],
  children: { lamp: lamp(0.3, { radius: 380, tint: 0xffe4b8, shadows: false }) },
});

/** Gives a client the first free seat, if there is one, and a camera of its own. A local game's client is 0. */
export function spawnKeeper(world: World, client: number): Entity | undefined {
  const { keepers, lighthouse } = world.resource(Siege);
  const seat = keepers.findIndex((keeper) => !world.isAlive(keeper as Entity));
  if (seat < 0) return undefined;
  const [tint, owner, { x, y }] = [SEAT_TINTS[seat], Owner({ client }), world.worldPosition(lighthouse)];
  const doorstep = { x: x + DOORSTEPS[seat] * CELL, y: y + 2 * CELL };
  const looks = [Animation({ fps: 0, cell: seat }), MinimapDot({ size: 5, tint, round: true, zIndex: 4 })];
  const follow = (keepers[seat] = world.spawn(KEEPER_PREFAB(Transform(doorstep), ...looks, owner)));
  const camera = world.spawn(Camera({ follow, smoothing: 0.12 }), CameraSnap(), CameraShake({ seconds: 0 }), owner);
  world.add(follow, Keeper({ camera }));
  // A ring in its seat's colour, by which a keeper is found at a glance.
  const ring = Sprite({ frame: 'marker', tint, zIndex: Z.air });
  world.addChild(follow, world.spawn(Transform(), Velocity({ spin: 1 }), ring, Glow()));
  return follow;
}

export const fight = defineSystem({
  name: 'fight',
  after: [collision],
  reads: { input: PlayerInput },
  writes: { keeper: Keeper, at: Transform, health: Health, sprite: Sprite },
  run(rows, { input, keeper, at, health, sprite }, tick) {
    const strength = boost(tick, 'keeper');
    const { width, height } = map.info(tick);
    const { phase, lighthouse } = tick.resource(Siege);
    for (const row of rows) {
      // The game's bounds have room for the largest island, and this one may be smaller.
      const x = (at.x[row] = Math.min(at.x[row], width * CELL - 1));
      const y = (at.y[row] = Math.min(at.y[row], height * CELL - 1));
      if (health.points[row] <= 0) {
        const home = tick.rowOf(lighthouse);
        tick.commands.teleport(tick.entityAt(row), { x: tick.worldX(home), y: tick.worldY(home) + 2 * CELL });
        keeper.dazed[row] = DAZED_TICKS;
      }
      const isDazed = --keeper.dazed[row] > 0;
      const canFight = !isDazed && phase === Phase.night;
      health.points[row] = isDazed ? MAX_HEALTH : Math.min(health.points[row] + tick.dt, MAX_HEALTH);
      sprite.alpha[row] = isDazed && tick.number & 8 ? 0.3 : 1;

      const isAiming = canFight && (input.buttons[row] & tick.button('fire')) !== 0;
      const target = crabNear(tick, x, y, GUN.range);
      if (isAiming) at.rotation[row] = atan2(input.aimY[row] - y, input.aimX[row] - x);
      else if (canFight && target >= 0) at.rotation[row] = angleBetween(tick, row, target);
      else if (input.moveX[row] || input.moveY[row]) at.rotation[row] = atan2(input.moveY[row], input.moveX[row]);

      if (--keeper.reload[row] <= 0 && canFight && (isAiming || target >= 0)) {
        keeper.reload[row] = GUN.reload;
        const spread = (tick.random(row) - 0.5) * 0.2;
        shoot(tick, row, at.rotation[row] + spread, { ...GUN, damage: GUN.damage * strength });
      }
      if (--keeper.hornReload[row] <= 0 && canFight && input.pressed[row] & tick.button('horn')) {
        keeper.hornReload[row] = (2 * HORN.reload) / (1 + strength);
        tick.commands.spawn(Transform({ x, y }), Blast({ radius: HORN.radius, damage: HORN.damage }));
        tick.commands.add(keeper.camera[row], CameraShake({ strength: 12, seconds: 0.5 }));
        tick.commands.emit(Heard.horn({ x, y }));
      }
    }
  },
});
