// How a game saved by version 1 goes on. Whatever has changed is spawned afresh, and given its old place and health.
import { Agent, Camera, Collider, Owner, PlayerInput, Solid, Transform, type Entity, type World } from 'shoal-engine';
import { Glow, type OldSnapshot } from 'shoal-engine';
import { Building, BUILDINGS, focusBeam, LIGHTHOUSE, PRICES } from './buildings.ts';
import { Crab, CRAB_MASK } from './crabs.ts';
import { Pearl } from './deaths.ts';
import { dressIsland } from './island.ts';
import { Keeper, spawnKeeper } from './keepers.ts';
import { Health, Siege } from './siege.ts';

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
  for (const row of world.query({ all: [Keeper] })) {
    const keeper = world.entityAt(row);
    const [state, input, { client }] = [
      world.get(keeper, Keeper),
      world.get(keeper, PlayerInput),
      world.get(keeper, Owner),
    ];
    world.destroy(old.column('Keeper.cursor')[row] as Entity);
    const follow = replace(keeper, () => spawnKeeper(world, client, state.camera)!);
    world.add(follow, Keeper(state), PlayerInput(input));
    world.set(state.camera, Camera, { follow });
  }
  dressIsland(world);
}
