// Two armies that collide with each other, at the density of a crowd.
import { circle, collision, Confine, defineComponent, defineGame, defineSystem, entityField } from 'shoal-engine';
import { Target, targeting, Transform, Velocity, type Game, type Part, type Row, type Tick } from 'shoal-engine';

export const RADIUS = 4;
const SPACING = 10;
const REGIMENT_FILES = 25;
const REGIMENT_RANKS = 10;
const [FRIEND, ENEMY] = [1, 2];

/** `fronts`: regiments that march into each other. `melee`: everyone anywhere, in no order, going their own ways. */
export type Formation = 'fronts' | 'melee';

/** Every unit has a `Target`: a third as archers, and the rest at arm's length. */
export function targetingGame(formation: Formation, units: number): Game {
  const side = Math.sqrt(units) * SPACING;
  const regimentsAbreast = Math.ceil(Math.sqrt(units) / 10);
  return defineGame({
    plugins: [targeting],
    bounds: { minX: 0, minY: 0, maxX: side, maxY: side },
    setup(world) {
      const wander = (): Part[] => [
        Transform({ x: world.random() * side, y: world.random() * side }),
        Velocity({ x: 60 * world.random() - 30, y: 60 * world.random() - 30 }),
        Confine.bounce(),
      ];
      const march = (team: number, unit: number): Part[] => {
        const regiment = Math.floor(unit / (REGIMENT_FILES * REGIMENT_RANKS));
        const rank = Math.floor(regiment / regimentsAbreast) * (REGIMENT_RANKS + 2) + (unit % REGIMENT_RANKS);
        const file =
          (regiment % regimentsAbreast) * (REGIMENT_FILES + 2) + (Math.floor(unit / REGIMENT_RANKS) % REGIMENT_FILES);
        const forward = team ? -1 : 1;
        const [x, y] = [-forward * SPACING * (rank + world.random()), SPACING * (file + world.random())];
        return [Transform({ x, y }), Velocity({ x: 15 * forward })];
      };
      for (let i = 0; i < units; i++) {
        const team = Number(2 * i >= units);
        world.spawn(
          ...(formation === 'melee' ? wander() : march(team, i - team * Math.ceil(units / 2))),
          circle({ radius: RADIUS, layer: 1 << team, mask: 0 }),
          Target({ mask: 2 >> team, range: i % 3 === 0 ? 200 : 14 }),
        );
      }
    },
  });
}

export const Scout = defineComponent('Scout', { found: entityField() });
const rows = new Uint32Array(1024);

/** Each looks for enemies from a scout's position, and returns a number that sums up its answer. */
export const QUERIES = {
  nearest: (tick, _row, x, y) => tick.nearest({ x, y, mask: ENEMY }),
  within: (tick, row) => tick.within(row, 100, ENEMY, rows),
  overlap: (tick, _row, x, y) => tick.overlap({ x, y, mask: ENEMY }, REACH, rows),
  raycast: (tick, _row, x, y) => tick.raycast({ x, y, dx: 1, dy: 0.1, mask: ENEMY })?.entity ?? 0,
} satisfies Record<string, (tick: Tick, row: Row, x: number, y: number) => number>;
const REACH = circle({ radius: 100 });

export interface Scouting {
  query: keyof typeof QUERIES;
  /** `far`: the enemies are an army across a gap. `near`: they are scattered among the friends, one to sixteen. */
  enemies: 'far' | 'near';
  friends: number;
  /** The size of the field, as the number of units that would fill it. */
  units: number;
}

/** Scouts stand among friends, if there are any. Friends and enemies collide, so that an index would mix them. */
export function scoutingGame({ query, enemies, friends, units }: Scouting): Game {
  const side = Math.sqrt(units) * SPACING;
  const scout = defineSystem({
    name: 'scout',
    after: [collision],
    reads: { at: Transform },
    writes: { scout: Scout },
    run(scouts, { at, scout: { found } }, tick) {
      for (const row of scouts) found[row] = QUERIES[query](tick, row, at.x[row], at.y[row]) as never;
    },
  });
  return defineGame({
    systems: [scout],
    setup(world) {
      const place = (left: number): Part => Transform({ x: left + world.random() * side, y: world.random() * side });
      for (let i = 0; i < units / 10; i++) world.spawn(place(0), Scout());
      for (let i = 0; i < (enemies === 'far' ? units : units / 16); i++)
        world.spawn(place(enemies === 'far' ? 1.02 * side : 0), circle({ radius: RADIUS, layer: ENEMY }));
      for (let i = 0; i < friends; i++) world.spawn(place(0), circle({ radius: RADIUS, layer: FRIEND }));
    },
  });
}
