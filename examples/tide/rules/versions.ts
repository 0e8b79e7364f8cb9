// How a game saved by version 1 goes on. Whatever has changed is spawned afresh, and given its old place and health.
import { Agent, Collider, Glow, Owner, PlayerInput, Solid, Transform } from 'shoal-engine';
import type { Entity, OldSnapshot, World } from 'shoal-engine';
import { Building, BUILDINGS, focusBeam, LIGHTHOUSE, PRICES } from './buildings.ts';
import { Crab, CRAB_MASK } from './crabs.ts';
import { Pearl } from './deaths.ts';
import { dressIsland } from './island.ts';
import { Keeper, spawnKeeper } from './keepers.ts';
import { Health, keepersOf, Siege } from './siege.ts';

export const RENAMED = { 2: { Lamplit: null, 'Building.price': null, 'Keeper.cursor': null, 'Siege.maxHorde': null } };

export function migrate(world: World, _from: number, old: OldSnapshot): void {
  const siege = world.resource(Siege);
  const replace = (entity: Entity, spawn: () => Entity): Entity => {
    const [at, health] = [world.get(entity, Transform), world.get(entity, Health)];
    world.destroy(entity);
    const fresh = spawn();
    world.add(fresh, Transform(at), Health(health));
    return fresh;
  };

  for (const row of world.query({ all: [Crab] })) {
    const crab = world.entityAt(row);
    const { mass } = world.get(crab, Solid);
    world.remove(crab, Solid);
    world.add(crab, Agent({ mass }));
    world.set(crab, Collider, { mask: CRAB_MASK });
  }
  for (const row of world.query({ all: [Pearl] })) world.add(world.entityAt(row), Glow());
  for (const row of world.query({ all: [Building] })) {
    const prefab = BUILDINGS[Object.values(PRICES).indexOf(old.column('Building.price')[row])];
    replace(world.entityAt(row), () => world.spawn(prefab()));
  }
  siege.lighthouse = replace(siege.lighthouse, () => world.spawn(LIGHTHOUSE()));
  focusBeam(world);
  for (const keeper of keepersOf(world)) {
    const [{ camera, ...timers }, input] = [world.get(keeper, Keeper), world.get(keeper, PlayerInput)];
    const { client } = world.get(keeper, Owner);
    world.destroy(old.column('Keeper.cursor')[world.rowOf(keeper)] as Entity);
    world.destroy(camera);
    const fresh = replace(keeper, () => spawnKeeper(world, client)!);
    world.set(fresh, Keeper, timers);
    world.set(fresh, PlayerInput, input);
  }
  dressIsland(world);
}
