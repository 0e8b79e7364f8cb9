// Pick-ups. Their colliders ask for events, so each meeting with a craft shows up once in `world.began`.
import {
  Animation,
  circle,
  collision,
  defineComponent,
  definePrefab,
  defineSerialSystem,
  Pattern,
  Replicated,
  Sprite,
  Transform,
  type Entity,
  type World,
} from 'shoal-engine';
import { die, Health } from './combat.ts';
import { Match, noise } from './match.ts';
import { Depth, Layer, Passing, WIDTH } from './sea.ts';
import { addDrone, FULL_HULL, Pilot } from './ship.ts';
import { spawnFlash } from './sparks.ts';

export const MAX_PULSES = 4;

/** In the order of the picture's cells. */
export const GiftKind = { drone: 0, repair: 1, pulse: 2 };

/** Its kind is the cell that its `Animation` holds. */
export const Gift = defineComponent('Gift');

const Bubble = definePrefab('Bubble', {
  parts: [
    // Facing right and moving backwards keeps its sign the right way up.
    Pattern.sine({ speed: -210, amplitude: 60, frequency: 0.4 }),
    Sprite({ frame: 'gift', zIndex: Depth.ship }),
    circle({ radius: 52, layer: Layer.gift, mask: Layer.ship, events: true }),
    Passing(),
    Replicated(),
  ],
});

export function spawnGift(world: World, kind: number, y: number): void {
  world.spawn(Bubble(Transform({ x: WIDTH + 60, y }), Gift(), Animation({ fps: 0, cell: kind })));
}

function give(world: World, gift: Entity, craft: Entity): void {
  const kind = world.get(gift, Animation).cell;
  const pilot = world.parentOf(craft);
  if (kind === GiftKind.drone) addDrone(world, craft);
  else if (kind === GiftKind.repair) world.set(craft, Health, { points: FULL_HULL });
  else world.set(pilot, Pilot, { pulses: Math.min(world.get(pilot, Pilot).pulses + 1, MAX_PULSES) });
  spawnFlash(world, { ...world.worldPosition(gift), tint: 0xfff0b0, size: 40 });
  world.resource(Match).score += 500;
  world.emit(noise('gift'));
  world.destroy(gift);
}

export const collect = defineSerialSystem({
  name: 'collect',
  after: [collision],
  before: [die],
  run(world) {
    const { count, entityA, entityB } = world.began;
    for (let i = 0; i < count; i++) {
      if (world.has(entityA[i], Gift)) give(world, entityA[i], entityB[i]);
      else if (world.has(entityB[i], Gift)) give(world, entityB[i], entityA[i]);
    }
  },
});
