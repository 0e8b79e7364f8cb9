// The golden game of the opt-in plugins: it lists every one that affects the simulation, and lets each show in the hash.
import * as shoal from 'shoal-engine';
import { Agent, Animation, Camera, CameraShake, capsule, circle, Clip, collision, defineComponent } from 'shoal-engine';
import { defineGame, defineScript, defineSerialSystem, defineSystem, Flash, Goal, intField } from 'shoal-engine';
import { Lifetime, Navigate, navigation, NO_ENTITY, orders, orientedBox, RealVelocity, scripts } from 'shoal-engine';
import { Sight, Solid, Sprite, Static, Target, tilemap, Transform, Velocity, vision } from 'shoal-engine';

const [CELL, SIDE] = [16, 96];
const [WALL, RED, BLUE, SHOT] = [1, 2, 4, 8];
const ARMY = 2500;

const map = tilemap({ maxWidth: SIDE, maxHeight: SIDE });
const army = orders(map);
const fog = vision(map, { teams: 2, walls: true });

export const Veteran = defineComponent('Veteran', { team: intField(), seen: intField(), engaged: intField() });

const Arrow = defineScript({
  name: 'Arrow',
  writes: { velocity: Velocity },
  steps: ({ tween, wait }) => [
    wait(0.05),
    tween({ seconds: 0.2, by: { velocity: { x: 90, spin: 3 } }, ease: 'inOutSine' }),
  ],
});

const fight = defineSystem({
  name: 'fight',
  after: [collision],
  reads: { target: Target, at: Transform },
  writes: { veteran: Veteran },
  run(rows, { target, at, veteran }, tick) {
    for (const row of rows) {
      const [x, y] = [at.x[row], at.y[row]];
      if (fog.sees(tick, 1 - veteran.team[row], x, y)) veteran.seen[row]++;
      if (target.entity[row] === NO_ENTITY || ++veteran.engaged[row] % 20 !== 0) continue;
      tick.commands.add(target.entity[row], Flash({ seconds: 0.2 }));
      const looks = [Sprite({ frame: 'arrow' }), Animation({ fps: -30, loop: false }), Clip()];
      const shape = capsule({ length: 8, radius: 1, layer: SHOT, mask: WALL });
      tick.commands.spawn(
        Transform({ x, y }),
        Velocity({ y: 200 }),
        shape,
        Solid(),
        ...looks,
        Lifetime({ seconds: 0.4 }),
        Arrow(),
      );
    }
  },
});

const breach = defineSerialSystem({
  name: 'breach',
  run(world) {
    if (world.tick === 20) for (let y = 30; y < 36; y++) map.setWall(world, 48, y, false);
  },
});

/** Those that take no options. Bundlers differ in the order of a module's exports. */
const plain = Object.values(shoal)
  .filter((value) => value?.kind === 'plugin')
  .sort((a, b) => (a.name < b.name ? -1 : 1));

export default defineGame({
  plugins: [map, navigation(map), army, fog, scripts(Arrow), ...plain],
  frames: { arrow: { width: 10, height: 2, count: 3 } },
  systems: [breach, fight],
  setup(world) {
    map.create(world, { width: SIDE, height: SIDE, tileSize: CELL });
    for (let y = 0; y < SIDE; y++) map.setWall(world, 48, y, y % 12 > 2);
    for (let i = 0; i < 400; i++) map.setCost(world, 30 + (i % 8), 10 + (i >> 3), 5);
    world.spawn(
      Transform({ x: 700, y: 600, rotation: 0.5 }),
      orientedBox({ width: 120, height: 8 }),
      Static(),
      Solid(),
    );
    world.spawn(Transform({ x: 900, y: 800 }), Velocity({ x: -60 }), circle({ radius: 30, layer: WALL }), Solid());
    world.spawn(Transform({ x: 900, y: 500 }), Goal());
    world.spawn(Transform(), Camera(), CameraShake({ seconds: 2 }));

    const [reds, blues] = [RED, BLUE].map((layer, team) =>
      Array.from({ length: ARMY }, (_, i) =>
        world.spawn(
          Transform({ x: 400 + 380 * team + 350 * world.random(), y: 200 + 1000 * world.random() }),
          circle({ radius: i % 500 ? 4 : 20, layer, mask: WALL }),
          Agent({ team, mass: i % 500 ? 1 : 50 }),
          Target({ mask: layer ^ (RED | BLUE), range: 70 }),
          Sight({ team, range: 120 }),
          Veteran({ team }),
          RealVelocity(),
        ),
      ),
    );
    army.march(world, reds, { x: 1200, y: 700, facing: 0, files: 60, spacing: 10, speed: 90 });
    for (const blue of blues) world.add(blue, Navigate({ speed: 90, settle: true }));
  },
});
