import { agents, defineGame, Goal, Navigate, navigation, tilemap, Transform } from 'shoal-engine';
import { openWorld } from '../support/worlds.ts';

export const TILE = 16;
export const [WALKING, ARRIVED, LOST] = ['walking', 'arrived', 'lost'].map(Navigate.fields.state.numberOf);

export function randomOf(seed: number) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Lines of text in which `#` is a wall, a digit is a cost, and `B` is a barricade that costs 40. */
export function randomLines(seed: number, side: number, wallShare: number, mudShare = 0): string[] {
  const random = randomOf(seed);
  const cell = () => (random() < wallShare ? '#' : random() < mudShare ? '2359B'[Math.floor(random() * 5)] : '.');
  return Array.from({ length: side }, () => Array.from({ length: side }, cell).join(''));
}

export const openLines = (width: number, height = width) => Array(height).fill('.'.repeat(width));
export const centreOf = (column: number, line: number) => ({ x: (column + 0.5) * TILE, y: (line + 0.5) * TILE });

/** Lines of open ground, with `letter` wherever `isSet` says. */
export function linesWhere(width: number, height: number, isSet, letter = '#'): string[] {
  const lineAt = (_, y) => Array.from({ length: width }, (_, x) => (isSet(x, y) ? letter : '.')).join('');
  return Array.from({ length: height }, lineAt);
}

export function cellsOf(lines: string[], letters: RegExp) {
  return lines.flatMap((text, line) =>
    [...text].flatMap((letter, column) => (letters.test(letter) ? [[column, line]] : [])),
  );
}

/** A world in which `draw` makes a map from lines of text, with a goal of field 0 at each `G`. */
export async function navigationWorld(options = {}, { side = 64, systems = [], capacity = 4096 } = {}) {
  const map = tilemap({ maxWidth: side, maxHeight: side, maxLayers: 1 });
  const paths = navigation(map, options);
  const game = defineGame({ plugins: [map, paths, agents], systems });
  const world = await openWorld(game, { threads: 1, capacity });
  function draw(lines: string[]) {
    world.reset();
    map.create(world, { width: lines[0].length, height: lines.length, tileSize: TILE });
    for (const [x, y] of cellsOf(lines, /#/)) map.setWall(world, x, y, true);
    for (const [x, y] of cellsOf(lines, /[1-9B]/)) map.setCost(world, x, y, Number(lines[y][x]) || 40);
    return cellsOf(lines, /G/).map(([x, y]) => world.spawn(Transform(centreOf(x, y)), Goal()));
  }
  function step(ticks = 1, each = () => {}) {
    for (let i = 0; i < ticks; i++) {
      world.step();
      each();
    }
  }
  const stateOf = (walker) => world.get(walker, Navigate).state;
  return { world, map, paths, game, draw, step, stateOf };
}
