// Who is playing, and the chart in the corner of their screens.
import { defineSerialSystem, Disconnected, Joined, Left, Minimap, Owner, Reconnected } from 'shoal-engine';
import { ScreenTransform, Sprite, type Entity, type SomeValues, type World } from 'shoal-engine';
import { CHART_CELLS, PICTURES } from '../pictures.ts';
import { spawnKeeper } from './keepers.ts';
import { CELL, during, keepersOf, map, Phase, Seat, Siege } from './siege.ts';

/** The seat of a client's keeper, or −1. */
export function seatOf(world: World, client: number): number {
  const keepers = [...world.resource(Siege).keepers] as Entity[];
  return keepers.findIndex((keeper) => world.isAlive(keeper) && world.get(keeper, Owner).client === client);
}

export function setSeat(world: World, client: number, values: SomeValues<typeof Seat.fields>): void {
  const keeper = world.resource(Siege).keepers[seatOf(world, client)];
  if (keeper) world.set(keeper as Entity, Seat, values);
}

export function hangChart(world: World): void {
  const { width, height } = map.info(world);
  world.spawn(
    ScreenTransform({ anchor: 'top-right', x: -12, y: 12 }),
    Sprite({ frame: 'chart', anchorX: 1, anchorY: 0 }),
    Minimap({ x: (width * CELL) / 2, y: (height * CELL) / 2, zoom: PICTURES.chart.width / (CHART_CELLS * CELL) }),
  );
}

export const seatClients = defineSerialSystem({
  name: 'seatClients',
  whilePaused: true,
  run(world) {
    const { keepers } = world.resource(Siege);
    for (const client of world.events(Joined).client) spawnKeeper(world, client);
    for (const client of world.events(Disconnected).client) setSeat(world, client, { isAway: 1 });
    for (const client of world.events(Reconnected).client) setSeat(world, client, { isAway: 0 });
    for (const client of world.events(Left).client) keepers[seatOf(world, client)] = 0;
    if (keepersOf(world).some((keeper) => !world.get(keeper, Seat).isAway)) return;
    // A siege waits for its keepers. One that is over makes way for the next.
    if (during(Phase.day, Phase.night, Phase.dawn)(world)) world.paused = true;
    else if (during(Phase.won, Phase.lost)(world) && !keepers.some(Boolean)) world.reset();
  },
});
