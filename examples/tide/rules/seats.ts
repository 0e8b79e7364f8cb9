// Who is playing, and what each one sees: a camera of their own, and the chart in the corner.
import { Camera, CameraShake, CameraSnap, defineSerialSystem, Disconnected, Joined, Left, Minimap } from 'shoal-engine';
import { Owner, Reconnected, ScreenTransform, Sprite, Transform, type Entity, type World } from 'shoal-engine';
import { CHART_CELLS, PICTURES } from '../pictures.ts';
import { spawnKeeper } from './keepers.ts';
import { during, map, News, NEWS, Phase, Siege } from './siege.ts';

/** Any device can run this many, until its page asks for more. */
export const FIRST_TITLE_CRABS = 1000;

export function seat(world: World, client: number): void {
  const parts = [CameraSnap(), CameraShake({ seconds: 0 }), Owner({ client })];
  const camera = world.spawn(Transform(), Camera({ smoothing: 0.12 }), ...parts);
  world.set(camera, Camera, { follow: spawnKeeper(world, client, camera) ?? world.resource(Siege).lighthouse });
  world.resource(Siege).titleCrabs[seatOf(world, client)] = FIRST_TITLE_CRABS;
}

/** The seat of a client's keeper, or −1. */
export function seatOf(world: World, client: number): number {
  const keepers = [...world.resource(Siege).keepers] as Entity[];
  return keepers.findIndex((keeper) => world.isAlive(keeper) && world.get(keeper, Owner).client === client);
}

export const bitOf = (world: World, client: number): number => (1 << (seatOf(world, client) + 1)) >> 1;

/** Tells every page what a client has done. */
export function announce(world: World, client: number, what: (typeof NEWS)[number]): void {
  const seat = seatOf(world, client);
  if (seat >= 0) world.emit(News({ client, seat, what: NEWS.indexOf(what) }));
}

/** A bit for each seat that has a keeper, connected or not. */
export function takenSeats({ keepers }: { keepers: ArrayLike<number> }): number {
  return Array.from(keepers).reduce((bits, keeper, seat) => (keeper ? bits | (1 << seat) : bits), 0);
}

export function hangChart(world: World): void {
  const { x, y, width, height, tileWidth, tileHeight } = map.info(world);
  const [across, down] = [width * tileWidth, height * tileHeight];
  world.spawn(
    ScreenTransform({ anchor: 'top-right', x: -12, y: 12 }),
    Sprite({ frame: 'chart', anchorX: 1, anchorY: 0 }),
    Minimap({ x: x + across / 2, y: y + down / 2, zoom: PICTURES.chart.width / (CHART_CELLS * tileWidth) }),
  );
}

export const seatClients = defineSerialSystem({
  name: 'seatClients',
  whilePaused: true,
  run(world) {
    const siege = world.resource(Siege);
    for (const client of world.events(Joined).client) {
      seat(world, client);
      siege.away &= ~bitOf(world, client);
      siege.votes &= ~bitOf(world, client);
    }
    for (const client of world.events(Disconnected).client) siege.away |= bitOf(world, client);
    for (const client of world.events(Reconnected).client) siege.away &= ~bitOf(world, client);
    for (const client of world.events(Left).client) siege.keepers[seatOf(world, client)] = 0;
    if ((takenSeats(siege) & ~siege.away) !== 0) return;
    // A siege waits for its keepers. One that is over makes way for the next.
    if (during(Phase.day, Phase.night, Phase.dawn)(world)) world.paused = true;
    else if (siege.phase !== Phase.title && !siege.keepers.some(Boolean)) world.reset();
  },
});
