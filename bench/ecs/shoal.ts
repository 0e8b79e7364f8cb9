// The ECS cases in Shoal. Iteration is a whole `world.step()` of parallel systems on one thread.
import { createWorld, defineComponent, defineGame, defineSystem } from 'shoal-engine';
import type { Component, GameOptions, System, World } from 'shoal-engine';
import { ARCHETYPES, checksumOf, LETTERS, SWAPS, type Library, type Workload } from './cases.ts';

type Valued = Component<{ value: number }>;

const components = LETTERS.map((letter) => defineComponent(letter, { value: 0 }));
const [A, B] = components;
const five = components.slice(0, 5);

function increment(component: Valued): System {
  return defineSystem({
    name: `increment${component.name}`,
    writes: { component },
    run(rows, { component: { value } }) {
      for (let i = 0; i < rows.length; i++) value[rows[i]] += 1;
    },
  });
}

function swap(first: Valued, second: Valued): System {
  return defineSystem({
    name: `swap${first.name}${second.name}`,
    writes: { first, second },
    run(rows, { first: { value: a }, second: { value: b } }) {
      for (let i = 0; i < rows.length; i++) {
        const row = rows[i];
        const held = a[row];
        a[row] = b[row];
        b[row] = held;
      }
    },
  });
}

function checksum(world: World, of: Valued[]): number {
  return checksumOf(of.map((C) => Array.from(world.query({ all: [C] }), (row) => world.columns(C).value[row])));
}

async function stepping(capacity: number, game: GameOptions, checked: Valued[]): Promise<Workload> {
  const world = await createWorld(defineGame(game), { capacity });
  return { run: () => world.step(), checksum: () => checksum(world, checked) };
}

async function withA(entities: number): Promise<World> {
  const world = await createWorld(defineGame({ components: [A, B] }), { capacity: 4 * entities });
  world.spawnMany(entities, A());
  return world;
}

export const shoal: Library = {
  packed(entities) {
    const setup = (world: World): unknown => world.spawnMany(entities, ...five.map((C) => C()));
    return stepping(entities, { systems: five.map(increment), setup }, five);
  },

  simple(entities) {
    const setup = (world: World): void => {
      for (const kind of ARCHETYPES) world.spawnMany(entities / 4, ...kind.map((i) => five[i]({ value: i })));
    };
    return stepping(entities, { systems: SWAPS.map(([a, b]) => swap(five[a], five[b])), setup }, five);
  },

  fragmented(entities) {
    const Data = defineComponent('Data', { value: 0 });
    const setup = (world: World): void => {
      for (const C of components) world.spawnMany(entities / components.length, C(), Data());
    };
    const written = [Data, components.at(-1)!];
    return stepping(entities, { components, systems: written.map(increment), setup }, written);
  },

  async cycle(entities) {
    const world = await withA(entities);
    const b = B();
    let destroyed = 0;
    return {
      run() {
        for (let left = world.query({ all: [A] }).length; left > 0; left--) world.spawn(b);
        const rows = world.query({ all: [B] });
        for (let i = 0; i < rows.length; i++) world.destroy(world.entityAt(rows[i]));
        destroyed += rows.length;
        // A freed row can be used again only after a tick.
        world.step();
      },
      checksum: () => destroyed + checksum(world, [A, B]),
    };
  },

  async addRemove(entities) {
    const world = await withA(entities);
    const b = B();
    let removed = 0;
    return {
      run() {
        const gaining = world.query({ all: [A] });
        for (let i = 0; i < gaining.length; i++) world.add(world.entityAt(gaining[i]), b);
        const losing = world.query({ all: [B] });
        for (let i = 0; i < losing.length; i++) world.remove(world.entityAt(losing[i]), B);
        removed += losing.length;
      },
      checksum: () => removed + checksum(world, [A, B]),
    };
  },

  async movement(entities) {
    const Position = defineComponent('Position', { x: 0, y: 0 });
    const Speed = defineComponent('Speed', { x: 60, y: -120 });
    const move = defineSystem({
      name: 'move',
      reads: { speed: Speed },
      writes: { position: Position },
      run(rows, { position: { x, y }, speed: { x: speedX, y: speedY } }, { dt }) {
        for (let i = 0; i < rows.length; i++) {
          const row = rows[i];
          x[row] += speedX[row] * dt;
          y[row] += speedY[row] * dt;
        }
      },
    });
    const world = await createWorld(defineGame({ systems: [move] }), { capacity: entities });
    world.spawnMany(entities, Position(), Speed());
    const { x, y } = world.columns(Position);
    return {
      run: () => world.step(),
      checksum: () => checksumOf([x, y].map((axis) => [...axis.subarray(0, entities)])),
    };
  },
};
