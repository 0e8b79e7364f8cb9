import { Agent, agents, circle, defineGame, MoveTo, orders, Solid, tilemap, Transform } from 'shoal-engine';
import { cellsOf, TILE } from '../navigation/support.ts';
import { openWorld } from '../support/worlds.ts';

/** The parts of each kind of unit. */
export const KINDS = {
  agents: (radius = 4) => [circle({ radius, layer: 2, mask: 1 }), Agent()],
  solids: (radius = 4) => [circle({ radius, layer: 2 }), Solid()],
  /** These meet nothing, not even walls. */
  movers: (radius = 4) => (radius > 0 ? [circle({ radius, layer: 2, mask: 0 })] : []),
};

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** A world in which `draw` makes a map from lines of text, as for navigation. */
export async function ordersWorld({ side = 64, capacity = 2048 } = {}) {
  const map = tilemap({ maxWidth: side, maxHeight: side, maxLayers: 1 });
  const army = orders(map);
  const world = await openWorld(defineGame({ plugins: [map, agents, army] }), { threads: 1, capacity });
  function draw(lines: string[]) {
    world.reset();
    map.create(world, { width: lines[0].length, height: lines.length, tileSize: TILE });
    for (const [x, y] of cellsOf(lines, /#/)) map.setWall(world, x, y, true);
    for (const [x, y] of cellsOf(lines, /[1-9B]/)) map.setCost(world, x, y, Number(lines[y][x]) || 40);
  }
  const at = (unit) => world.get(unit, Transform);
  const stateOf = (unit) => world.get(unit, MoveTo).state;
  /** Steps until none of the units walks, and returns how many ticks that took. */
  function finish(units, most: number, each = () => {}) {
    const rows = units.map((unit) => world.rowOf(unit));
    const { state } = world.columns(MoveTo);
    let ticks = 0;
    do {
      world.step();
      each();
    } while (++ticks < most && rows.some((row) => state[row] === 0));
    return ticks;
  }
  return { world, map, army, draw, at, stateOf, finish };
}

/** Boxes of up to `longest` cells, made of the letters given, a third of them one cell thin. */
export function randomBoxes(random, side: number, count: number, longest: number, letters = '#'): string[] {
  const cells = Array.from({ length: side }, () => Array(side).fill('.'));
  const whole = (below) => Math.floor(random() * below);
  for (let i = 0; i < count; i++) {
    const [left, top, letter] = [whole(side), whole(side), letters[whole(letters.length)]];
    const [width, height] = [0, 1].map((axis) => (i % 6 === axis ? 1 : 1 + whole(i % 6 < 2 ? 4 * longest : longest)));
    for (const line of cells.slice(top, top + height)) line.fill(letter, left, left + width);
  }
  return cells.map((line) => line.join(''));
}
