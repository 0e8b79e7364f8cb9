// The lighthouse, walls and towers. A building is a solid on one cell, and that cell's cost sends the crabs around it.
import { AmbientLight, box, CameraShake, circle, collision, defineComponent, definePrefab } from 'shoal-engine';
import { defineSerialSystem, defineSystem, Flash, Goal, HealthBar, intField, MinimapDot } from 'shoal-engine';
import { PlayerInput, ShadowCaster, Solid, Sprite, Static, Transform, Velocity } from 'shoal-engine';
import type { Entity, World } from 'shoal-engine';
import { effects } from '../effects.ts';
import { Z } from '../pictures.ts';
import { Crab } from './crabs.ts';
import { Beam } from './damage.ts';
import { lamp } from './lighting.ts';
import { Build, BUILDING, CELL, COST, CRAB, during, Health, Heard, KEEPER, map, Phase, ROCK } from './siege.ts';
import { keepersOf, SECOND, Siege } from './siege.ts';
import { TURRETS } from './towers.ts';
import { boost } from './upgrades.ts';

/** What a keeper can do to a cell, each at its price. */
export const PRICES = { wall: 2, harpoon: 25, lens: 40, mortar: 60, sell: 0 };
export type Tool = keyof typeof PRICES;
export const TOOLS = Object.keys(PRICES) as Tool[];

/** `tool` is the one that built it. */
export const Building = defineComponent('Building', { tool: intField() });

const REPAIR = { reach: 3 * CELL, everyTicks: 12, healthPerPearl: 50 };
const LIGHTHOUSE_HEALTH = 420;
/** The share of its health that the lighthouse gets back at dawn. Other buildings get all of theirs. */
const MENDING = 0.25;
const GREAT_BEAM = { length: 1500, damage: 8 };

/** In the order of `TOOLS`. */
export const BUILDINGS = (['wall', 'harpoon', 'lens', 'mortar'] as const).map((kind, tool) => {
  const max = kind === 'wall' ? 100 : 60;
  return definePrefab(kind, {
    parts: [
      box({ width: CELL, height: CELL, layer: BUILDING, mask: CRAB }),
      Static(),
      Solid(),
      ShadowCaster(),
      Sprite({ frame: kind === 'wall' ? 'wall' : `${kind}Base`, zIndex: Z.building }),
      Building({ tool }),
      Health({ points: max, max }),
      HealthBar({ max, width: 48, height: 6, above: 0, hideWhenFull: true, zIndex: 2 }),
      MinimapDot({ size: 2, tint: kind === 'wall' ? 0xfff0d0 : 0x4fd8ff, zIndex: 2 }),
    ],
    children: kind === 'wall' ? {} : { turret: TURRETS[kind], lamp: lamp(0.12, { radius: 240, shadows: false }) },
  });
});

export const LIGHTHOUSE = definePrefab('Lighthouse', {
  parts: [
    circle({ radius: 1.4 * CELL, layer: ROCK, mask: CRAB | KEEPER }),
    Static(),
    Solid(),
    Goal({ field: 0 }),
    AmbientLight(),
    Sprite({ frame: 'lighthouse', zIndex: Z.turret }),
    Flash({ seconds: 0, tint: 0xff6050 }),
    Health({ points: LIGHTHOUSE_HEALTH, max: LIGHTHOUSE_HEALTH }),
    MinimapDot({ size: 6, tint: 0xffe9a8, round: true, zIndex: 3 }),
  ],
  children: {
    lamp: lamp(0.5, { radius: 1700, softness: 40, height: 7 }),
    kingsGoal: definePrefab('KingsGoal', { parts: [Transform(), Goal({ field: 1 })] }),
    beam: lamp(
      1.15,
      { radius: 4200, spread: 0.42, falloff: 0.6, tint: 0xffe9b8, softness: 24, height: 5 },
      Velocity({ spin: 0.6 }),
      Beam({ length: GREAT_BEAM.length }),
    ),
  },
});

function takeDown(world: World, building: Entity): void {
  const { x, y } = world.worldPosition(building);
  map.setCost(world, map.cellX(world, x, y), map.cellY(world, x, y), COST.land);
  effects.burst(world, 'rubble', x, y);
  world.destroy(building);
}

/**
 * Uses a tool on a cell. What stood there is paid back, but a wall never replaces a tower. Returns false if there are
 * too few pearls, or the cell is no dry and open land.
 */
export function build(world: World, tool: Tool, cellX: number, cellY: number): boolean {
  const siege = world.resource(Siege);
  const [x, y] = [map.centerX(world, cellX, cellY), map.centerY(world, cellX, cellY)];
  const [old] = world.overlap({ x, y, mask: BUILDING });
  const refund = old ? PRICES[TOOLS[world.get(old, Building).tool]] : 0;
  if (PRICES[tool] === refund || (old && tool === 'wall')) return true;
  const isOpen = map.cost(world, cellX, cellY) === COST.land && world.overlap({ x, y, mask: ROCK }).length === 0;
  if (!(old || isOpen) || siege.pearls + refund < PRICES[tool]) return false;

  siege.pearls += refund - PRICES[tool];
  if (old) takeDown(world, old);
  world.emit(Heard.build({ x, y }));
  if (tool === 'sell') return true;
  world.spawn(BUILDINGS[TOOLS.indexOf(tool)](Transform({ x, y })));
  map.setCost(world, cellX, cellY, COST.building);
  effects.burst(world, 'sand', x, y, { scale: 3 });
  return true;
}

export const raise = defineSerialSystem({
  name: 'raise',
  when: during(Phase.day),
  run(world) {
    const { count, tool, x, y, client } = world.events(Build);
    for (let i = 0; i < count; i++) {
      if (!(tool[i] in TOOLS) || build(world, TOOLS[tool[i]], x[i], y[i])) continue;
      const at = { x: map.centerX(world, x[i], y[i]), y: map.centerY(world, x[i], y[i]) };
      world.emit(Heard.refusal({ ...at, client: client[i], price: PRICES[TOOLS[tool[i]]] }));
    }
  },
});

/** A keeper who holds the button spends pearls, one at a time, on the most damaged building within reach. */
export const repair = defineSerialSystem({
  name: 'repair',
  when: (world) => during(Phase.night)(world) && world.tick % REPAIR.everyTicks === 0,
  run(world) {
    const siege = world.resource(Siege);
    const { points, max } = world.columns(Health);
    const harm = (building: Entity): number => max[world.rowOf(building)] - points[world.rowOf(building)];
    for (const keeper of keepersOf(world)) {
      if (siege.pearls < 1 || !(world.get(keeper, PlayerInput).buttons & world.button('repair'))) continue;
      const near = world.overlap({ ...world.worldPosition(keeper), mask: BUILDING }, circle({ radius: REPAIR.reach }));
      const [worst] = [...near].sort((a, b) => harm(b) - harm(a));
      // A pearl is not spent on a scratch.
      if (!worst || harm(worst) < REPAIR.healthPerPearl / 4) continue;
      siege.pearls--;
      points[world.rowOf(worst)] += Math.min(harm(worst), REPAIR.healthPerPearl);
      const { x, y } = world.worldPosition(worst);
      effects.burst(world, 'glint', x, y, { scale: 2, tint: 0x9dff6b });
      world.emit(Heard.repair({ x, y }));
    }
  },
});

export function mendBuildings(world: World): void {
  const { lighthouse } = world.resource(Siege);
  const { points, max } = world.columns(Health);
  for (const row of world.query({ all: [Building] })) points[row] = max[row];
  const row = world.rowOf(lighthouse);
  points[row] = Math.min(points[row] + MENDING * max[row], max[row]);
  focusBeam(world);
}

export function focusBeam(world: World): void {
  const damage = GREAT_BEAM.damage * (boost(world, 'lighthouse') - 1);
  world.set(world.childNamed(world.resource(Siege).lighthouse, 'beam'), Beam, { damage });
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
