// Who is playing, and what each one sees: a camera of their own, and the chart in the corner.
import { Camera, CameraShake, CameraSnap, defineSerialSystem, Joined, Left, Minimap } from 'shoal-engine';
import { Owner, ScreenTransform, Sprite, Transform, type World } from 'shoal-engine';
import { CHART_CELLS, PICTURES } from '../pictures.ts';
import { spawnKeeper } from './keepers.ts';
import { map, Siege } from './siege.ts';

export function seat(world: World, client: number): void {
  const parts = [CameraSnap(), CameraShake({ seconds: 0 }), Owner({ client })];
  const camera = world.spawn(Transform(), Camera({ smoothing: 0.12 }), ...parts);
  world.set(camera, Camera, { follow: spawnKeeper(world, client, camera) ?? world.resource(Siege).lighthouse });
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
    for (const client of world.events(Joined).client) seat(world, client);
    // The last one out leaves a new island for the next.
    const { count } = world.events(Left);
    if (count > 0 && count === world.query({ all: [Camera] }).length) world.reset();
  },
});
