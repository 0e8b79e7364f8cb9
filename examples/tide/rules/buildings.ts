// The lighthouse, walls and towers. A building is a solid on one cell, and that cell's cost sends the crabs around it.
import { box, CameraShake, circle, collision, defineComponent, definePrefab, defineSerialSystem } from 'shoal-engine';
import { defineSystem, Flash, Goal, HealthBar, intField, MinimapDot, Solid, Sprite, Static } from 'shoal-engine';
import { Transform, Velocity, type Entity, type Prefab, type World } from 'shoal-engine';
import { effects } from '../effects.ts';
import { Z } from '../pictures.ts';
import { Crab } from './crabs.ts';
import { Beam } from './damage.ts';
import { lamp, Lamplit, VEILS } from './lighting.ts';
import { BUILDING, CELL, COST, CRAB, during, Health, Heard, KEEPER, map, Phase, ROCK, SECOND, Siege } from './siege.ts';
import { TURRETS } from './towers.ts';
import { boost } from './upgrades.ts';

export const Building = defineComponent('Building', { price: intField() });

export const PRICES = { wall: 2, harpoon: 25, lens: 40, mortar: 60 };
export type BuildingKind = keyof typeof PRICES;

const LIGHTHOUSE_HEALTH = 1500;
/** The share of its health that the lighthouse gets back at dawn. Other buildings get all of theirs. */
const MENDING = 0.25;
const GREAT_BEAM = { length: 1500, damage: 8 };

function defineBuilding(kind: BuildingKind, max: number): Prefab {
  return definePrefab(kind, {
    parts: [
      box({ width: CELL, height: CELL, layer: BUILDING, mask: CRAB }),
      Static(),
      Solid(),
      Sprite({ frame: kind === 'wall' ? 'wall' : 'plinth', zIndex: Z.building }),
      Building({ price: PRICES[kind] }),
      Health({ points: max, max }),
      HealthBar({ max, width: 48, height: 6, above: 0, hideWhenFull: true, zIndex: 2 }),
      MinimapDot({ size: 2, tint: kind === 'wall' ? 0xfff0d0 : 0x4fd8ff, zIndex: 2 }),
    ],
    children: kind === 'wall' ? {} : { turret: TURRETS[kind], lamp: lamp(560, 0.07) },
  });
}

const PREFABS = {
  wall: defineBuilding('wall', 100),
  harpoon: defineBuilding('harpoon', 60),
  lens: defineBuilding('lens', 60),
  mortar: defineBuilding('mortar', 60),
};

export const LIGHTHOUSE = definePrefab('Lighthouse', {
  parts: [
    circle({ radius: 1.4 * CELL, layer: ROCK, mask: CRAB | KEEPER }),
    Static(),
    Solid(),
    Goal({ field: 0 }),
    Sprite({ frame: 'lighthouse', zIndex: Z.turret }),
    Flash({ seconds: 0, tint: 0xff6050 }),
    Health({ points: LIGHTHOUSE_HEALTH, max: LIGHTHOUSE_HEALTH }),
    MinimapDot({ size: 6, tint: 0xffe9a8, round: true, zIndex: 3 }),
  ],
  children: {
    ...VEILS,
    lamp: lamp(2600, 0.4),
    kingsGoal: definePrefab('KingsGoal', { parts: [Transform(), Goal({ field: 1 })] }),
    beam: definePrefab('GreatBeam', {
      parts: [
        Transform(),
        Velocity({ spin: 0.6 }),
        Sprite({ frame: 'cone', width: 3000, height: 900, anchorX: 0, additive: true, zIndex: Z.air }),
        Lamplit({ alpha: 0.55 }),
        Beam({ length: GREAT_BEAM.length }),
      ],
    }),
  },
});

function takeDown(world: World, building: Entity): void {
  const { x, y } = world.worldPosition(building);
  map.setCost(world, map.cellX(world, x, y), map.cellY(world, x, y), COST.land);
  effects.burst(world, 'rubble', x, y);
  world.destroy(building);
}

/**
 * Builds on a cell, or with no `kind` clears it. What stood there is paid back, but a wall never replaces a tower.
 * Returns false if there are too few pearls, or the cell is no dry and open land.
 */
export function build(world: World, kind: BuildingKind | undefined, cellX: number, cellY: number): boolean {
  const siege = world.resource(Siege);
  const [x, y] = [map.centerX(world, cellX, cellY), map.centerY(world, cellX, cellY)];
  const [old] = world.overlap({ x, y, mask: BUILDING });
  const [refund, price] = [old ? world.get(old, Building).price : 0, kind ? PRICES[kind] : 0];
  if (price === refund || (old && kind === 'wall')) return true;
  const isOpen = map.cost(world, cellX, cellY) === COST.land && world.overlap({ x, y, mask: ROCK }).length === 0;
  if (!(old || isOpen) || siege.pearls + refund < price) return false;

  siege.pearls += refund - price;
  if (old) takeDown(world, old);
  world.emit(Heard.build({ x, y }));
  if (!kind) return true;
  world.spawn(PREFABS[kind](Transform({ x, y })));
  map.setCost(world, cellX, cellY, COST.building);
  effects.burst(world, 'sand', x, y, { scale: 3 });
  return true;
}

export function mendBuildings(world: World): void {
  const { lighthouse } = world.resource(Siege);
  const { points, max } = world.columns(Health);
  for (const row of world.query({ all: [Building] })) points[row] = max[row];
  const row = world.rowOf(lighthouse);
  points[row] = Math.min(points[row] + MENDING * max[row], max[row]);
  const damage = GREAT_BEAM.damage * (boost(world, 'lighthouse') - 1);
  world.set(world.childNamed(lighthouse, 'beam'), Beam, { damage });
}

/** Crabs bite whatever they touch: buildings, the lighthouse and keepers. */
export const gnaw = defineSystem({
  name: 'gnaw',
  after: [collision],
  when: during(Phase.night),
  contacts: true,
  without: [Crab],
  writes: { health: Health },
  lookup: { crab: Crab },
  run(rows, { health, crab }, tick) {
    for (const row of rows) {
      let bites = 0;
      for (let i = 0; i < tick.contactCount(row); i++) {
        const other = tick.contactRow(row, i);
        if (tick.has(other, Crab)) bites += crab.bite[other];
      }
      health.points[row] -= (bites * tick.dt) / (tick.has(row, Building) ? boost(tick, 'wall') : 1);
    }
  },
});

export const crumble = defineSerialSystem({
  name: 'crumble',
  after: [gnaw],
  when: during(Phase.night),
  run(world) {
    const { points, max } = world.columns(Health);
    for (const row of world.query({ all: [Building] }).filter((each) => points[each] <= 0)) {
      const { x, y } = world.worldPosition(world.entityAt(row));
      world.emit(Heard.crumble({ x, y }));
      takeDown(world, world.entityAt(row));
    }

    // `light` is still the last tick's.
    const { lighthouse, light } = world.resource(Siege);
    const row = world.rowOf(lighthouse);
    if (world.tick % SECOND !== 0 || Math.fround(points[row] / max[row]) >= light) return;
    world.set(lighthouse, Flash, { seconds: 0.12 });
    world.emit(Heard.alarm());
    for (const camera of world.query({ all: [CameraShake] }))
      world.add(world.entityAt(camera), CameraShake({ strength: 4 }));
  },
});
