// A standard scene in lockstep, with a player for each client.
import { defineEvent, defineGame, defineSerialSystem, entityListField, Joined, Owner, Player } from 'shoal-engine';
import type { Game } from 'shoal-engine';
import { scenes, type SceneName } from '../../examples/scenes/index.ts';

export const Order = defineEvent('Order', { units: entityListField(), x: 0, y: 0 });

const admit = defineSerialSystem({
  name: 'admit',
  run(world) {
    for (const client of world.events(Joined).client) world.spawn(Player(), Owner({ client }));
  },
});

export function lockstepGame(scene: SceneName, entities: number): Game {
  const { game } = scenes[scene].build(entities);
  const replicate = { lockstep: true, clientEvents: [Order] };
  return defineGame({ ...game, systems: [admit, ...(game.systems ?? [])], replicate });
}
