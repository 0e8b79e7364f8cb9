// The ECS cases in bitecs, with components of Float32Array columns.
import { addComponent, addEntity, createWorld, query, removeComponent, removeEntity, type World } from 'bitecs';
import { ARCHETYPES, checksumOf, DT, LETTERS, SWAPS, type Library } from './cases.ts';

interface Valued {
  value: Float32Array;
}

const valued = (count: number, entities: number): Valued[] =>
  Array.from({ length: count }, () => ({ value: new Float32Array(entities + 1) }));

function spawnMany(world: World, count: number, components: object[]): void {
  for (let i = 0; i < count; i++) {
    const entity = addEntity(world);
    for (const component of components) addComponent(world, entity, component);
  }
}

function increment(world: World, component: Valued): void {
  const { value } = component;
  const entities = query(world, [component]);
  for (let i = 0; i < entities.length; i++) value[entities[i]] += 1;
}

function swap(world: World, first: Valued, second: Valued): void {
  const [a, b] = [first.value, second.value];
  const entities = query(world, [first, second]);
  for (let i = 0; i < entities.length; i++) {
    const entity = entities[i];
    const held = a[entity];
    a[entity] = b[entity];
    b[entity] = held;
  }
}

function checksum(world: World, of: Valued[]): number {
  return checksumOf(of.map((C) => Array.from(query(world, [C]), (entity) => C.value[entity])));
}

export const bitecs: Library = {
  packed(entities) {
    const [world, five] = [createWorld(), valued(5, entities)];
    spawnMany(world, entities, five);
    return { run: () => five.forEach((C) => increment(world, C)), checksum: () => checksum(world, five) };
  },

  simple(entities) {
    const [world, five] = [createWorld(), valued(5, entities)];
    five.forEach(({ value }, i) => value.fill(i));
    for (const kind of ARCHETYPES) {
      const components = kind.map((i) => five[i]);
      spawnMany(world, entities / 4, components);
    }
    return {
      run: () => SWAPS.forEach(([a, b]) => swap(world, five[a], five[b])),
      checksum: () => checksum(world, five),
    };
  },

  fragmented(entities) {
    const [world, [Data, ...letters]] = [createWorld(), valued(1 + LETTERS.length, entities)];
    for (const C of letters) spawnMany(world, entities / letters.length, [C, Data]);
    const written = [Data, letters.at(-1)!];
    return { run: () => written.forEach((C) => increment(world, C)), checksum: () => checksum(world, written) };
  },

  cycle(entities) {
    const [world, [A, B]] = [createWorld(), valued(2, 2 * entities)];
    spawnMany(world, entities, [A]);
    let destroyed = 0;
    return {
      run() {
        for (let left = query(world, [A]).length; left > 0; left--) {
          const entity = addEntity(world);
          addComponent(world, entity, B);
          B.value[entity] = 0;
        }
        const doomed = query(world, [B]);
        destroyed += doomed.length;
        for (let i = doomed.length - 1; i >= 0; i--) removeEntity(world, doomed[i]);
      },
      checksum: () => destroyed + checksum(world, [A, B]),
    };
  },

  addRemove(entities) {
    const [world, [A, B]] = [createWorld(), valued(2, entities)];
    spawnMany(world, entities, [A]);
    let removed = 0;
    return {
      run() {
        const gaining = query(world, [A]);
        for (let i = 0; i < gaining.length; i++) {
          addComponent(world, gaining[i], B);
          B.value[gaining[i]] = 0;
        }
        const losing = query(world, [B]);
        removed += losing.length;
        for (let i = losing.length - 1; i >= 0; i--) removeComponent(world, losing[i], B);
      },
      checksum: () => removed + checksum(world, [A, B]),
    };
  },

  movement(entities) {
    const column = (value: number): Float32Array => new Float32Array(entities + 1).fill(value);
    const Position = { x: column(0), y: column(0) };
    const Speed = { x: column(60), y: column(-120) };
    const world = createWorld();
    spawnMany(world, entities, [Position, Speed]);
    return {
      run() {
        const { x, y } = Position;
        const { x: speedX, y: speedY } = Speed;
        const movers = query(world, [Position, Speed]);
        for (let i = 0; i < movers.length; i++) {
          const entity = movers[i];
          x[entity] += speedX[entity] * DT;
          y[entity] += speedY[entity] * DT;
        }
      },
      checksum: () => checksumOf([Position.x, Position.y].map((axis) => [...axis.subarray(1)])),
    };
  },
};
