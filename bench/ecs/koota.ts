// The ECS cases in koota, by the fastest route that its manual gives: queries made ahead, and `useStores`.
import { createQuery, createWorld, trait, type Trait, type World } from 'koota';
import { ARCHETYPES, checksumOf, DT, LETTERS, SWAPS, type Library, type Workload } from './cases.ts';

type Valued = Trait<{ value: number }>;

const valued = (count: number): Valued[] => Array.from({ length: count }, () => trait({ value: 0 }));

function spawnMany(world: World, count: number, traits: Parameters<World['spawn']>): void {
  for (let i = 0; i < count; i++) world.spawn(...traits);
}

function increment(world: World, component: Valued): () => void {
  const matching = createQuery(component);
  return () =>
    world.query(matching).useStores(([{ value }], entities) => {
      for (let i = 0; i < entities.length; i++) value[entities[i].id()] += 1;
    });
}

function swap(world: World, first: Valued, second: Valued): () => void {
  const matching = createQuery(first, second);
  return () =>
    world.query(matching).useStores(([{ value: a }, { value: b }], entities) => {
      for (let i = 0; i < entities.length; i++) {
        const id = entities[i].id();
        const held = a[id];
        a[id] = b[id];
        b[id] = held;
      }
    });
}

function checksum(world: World, of: Valued[]): number {
  return checksumOf(of.map((C) => world.query(C).map((entity) => entity.get(C)!.value)));
}

function running(world: World, systems: (() => void)[], checked: Valued[]): Workload {
  return { run: () => systems.forEach((system) => system()), checksum: () => checksum(world, checked) };
}

export const koota: Library = {
  packed(entities) {
    const [world, five] = [createWorld(), valued(5)];
    spawnMany(world, entities, five);
    const systems = five.map((C) => increment(world, C));
    return running(world, systems, five);
  },

  simple(entities) {
    const [world, five] = [createWorld(), valued(5)];
    for (const kind of ARCHETYPES) {
      const traits = kind.map((i) => five[i]({ value: i }));
      spawnMany(world, entities / 4, traits);
    }
    const systems = SWAPS.map(([a, b]) => swap(world, five[a], five[b]));
    return running(world, systems, five);
  },

  fragmented(entities) {
    const [world, [Data, ...letters]] = [createWorld(), valued(1 + LETTERS.length)];
    for (const C of letters) spawnMany(world, entities / letters.length, [C, Data]);
    const written = [Data, letters.at(-1)!];
    const systems = written.map((C) => increment(world, C));
    return running(world, systems, written);
  },

  cycle(entities) {
    const [world, [A, B]] = [createWorld(), valued(2)];
    const [withA, withB] = [createQuery(A), createQuery(B)];
    spawnMany(world, entities, [A]);
    let destroyed = 0;
    return {
      run() {
        for (let left = world.query(withA).length; left > 0; left--) world.spawn(B);
        const doomed = world.query(withB);
        for (let i = 0; i < doomed.length; i++) doomed[i].destroy();
        destroyed += doomed.length;
      },
      checksum: () => destroyed + checksum(world, [A, B]),
    };
  },

  addRemove(entities) {
    const [world, [A, B]] = [createWorld(), valued(2)];
    const [withA, withB] = [createQuery(A), createQuery(B)];
    spawnMany(world, entities, [A]);
    let removed = 0;
    return {
      run() {
        const gaining = world.query(withA);
        for (let i = 0; i < gaining.length; i++) gaining[i].add(B);
        const losing = world.query(withB);
        for (let i = 0; i < losing.length; i++) losing[i].remove(B);
        removed += losing.length;
      },
      checksum: () => removed + checksum(world, [A, B]),
    };
  },

  movement(entities) {
    const [Position, Speed] = [trait({ x: 0, y: 0 }), trait({ x: 60, y: -120 })];
    const [world, movers] = [createWorld(), createQuery(Position, Speed)];
    spawnMany(world, entities, [Position, Speed]);
    const axis = (name: 'x' | 'y'): number[] => world.query(Position).map((entity) => entity.get(Position)![name]);
    return {
      run: () =>
        world.query(movers).useStores(([{ x, y }, { x: speedX, y: speedY }], matched) => {
          for (let i = 0; i < matched.length; i++) {
            const id = matched[i].id();
            x[id] += speedX[id] * DT;
            y[id] += speedY[id] * DT;
          }
        }),
      checksum: () => checksumOf([axis('x'), axis('y')]),
    };
  },
};
