import type { World } from 'shoal-engine';
import game from '../../examples/shooter/game.ts';
import { Proceed } from '../../examples/shooter/rules/match.ts';
import { Pilot } from '../../examples/shooter/rules/ship.ts';
import { openWorld } from '../support/worlds.ts';
import { pilotsOf } from './bot.ts';

export const [SHOAL_BEGINS, BOSS_COMES] = [1, 4];

export const open = (params = {}, options = {}) =>
  openWorld(game, { capacity: 60_000, params: { swarm: 1000, ...params }, ...options });

export async function started(params = {}, options = {}) {
  const world = await open(params, options);
  world.emit(Proceed());
  world.step();
  return world;
}

export const all = (world: World, component) =>
  Array.from(world.query({ all: [component] }), (row) => world.entityAt(row));
export const craftOf = (world: World, seat = 0) => world.get(pilotsOf(world)[seat], Pilot).craft;

export function hold(world: World, ticks: number, input) {
  for (let i = 0; i < ticks; i++) {
    world.input(pilotsOf(world)[0], { sequenceId: world.tick, ...input });
    world.step();
  }
}
