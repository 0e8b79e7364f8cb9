// Tiled's .world files, which say where each of several maps lies.
import { describe, ShoalError } from '../../core/errors.ts';
import type { Crop, LevelNeighbour, WorldPlace } from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';
import { readDocument } from './document.ts';

interface Entry extends Crop {
  name: string;
}

/** Finds one map of a world, by its path or its place in the list. `files` are the names to try its patterns on. */
export async function mapOfWorld(
  world: Fields,
  level: string | number,
  files: readonly string[],
): Promise<{ map: Fields; place: WorldPlace }> {
  const listed = world.list('maps').map(readEntry);
  const unlisted = [...new Set([...files, level])].filter((file) => typeof file === 'string');
  const matched = unlisted.filter((file) => !listed.some(({ name }) => name === file));
  const entries = [...listed, ...matched.flatMap((file) => matchPatterns(world, file))];
  const chosen = entries.find(({ name }, i) => [name, i].includes(level));
  if (!chosen) {
    const names = entries.slice(0, 30).map(({ name }) => name);
    const patterns = world.array('patterns').length > 0 ? ', and the files that match its patterns' : '';
    const detail = `${world.file.name} has no map ${describe(level)}. It has: ${names.join(', ') || 'none'}${patterns}.`;
    throw new ShoalError('INVALID_ARGUMENT', detail);
  }
  const open = ({ name }: Entry): Promise<Fields> => readDocument(world.file.sibling(name), 'map');
  const map = await open(chosen);
  // A world that was written by hand need not give sizes.
  for (const entry of entries.filter(({ width, height }) => !(width > 0 && height > 0))) {
    const own = entry === chosen ? map : await open(entry);
    [entry.width, entry.height] = ['width', 'height'].map((side) => own.number(side) * own.number(`tile${side}`));
  }
  const neighbours = entries.flatMap((other): LevelNeighbour[] => {
    const side = other === chosen ? undefined : sideOf(chosen, other);
    return side ? [{ ...other, id: other.name, side }] : [];
  });
  return { map, place: { x: chosen.x, y: chosen.y, depth: 0, neighbours } };
}

function readEntry(map: Fields): Entry {
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((key) => map.number(key, 0));
  return { name: map.text('fileName'), x, y, width, height };
}

function matchPatterns(world: Fields, name: string): Entry[] {
  for (const pattern of world.list('patterns')) {
    const [, column, line] = expressionOf(pattern).exec(name) ?? [];
    if (line === undefined) continue;
    const [stepX, stepY] = [pattern.number('multiplierX', 1), pattern.number('multiplierY', 1)];
    const [x, y] = [
      Number(column) * stepX + pattern.number('offsetX', 0),
      Number(line) * stepY + pattern.number('offsetY', 0),
    ];
    const [width, height] = [pattern.number('mapWidth', Math.abs(stepX)), pattern.number('mapHeight', Math.abs(stepY))];
    return [{ name, x, y, width, height }];
  }
  return [];
}

function expressionOf(pattern: Fields): RegExp {
  try {
    return new RegExp(pattern.text('regexp'));
  } catch {
    return pattern.wrong('regexp', 'a regular expression');
  }
}

function sideOf(own: Crop, other: Crop): LevelNeighbour['side'] | undefined {
  // Each gap is 0 where the maps touch on that side, and above 0 where they are apart.
  const gaps = {
    north: own.y - (other.y + other.height),
    south: other.y - (own.y + own.height),
    west: own.x - (other.x + other.width),
    east: other.x - (own.x + own.width),
  };
  if (Math.max(...Object.values(gaps)) > 0) return undefined;
  const touching = Object.entries(gaps).flatMap(([side, gap]) => (gap === 0 ? side : []));
  return (touching.join('-') || 'overlap') as LevelNeighbour['side'];
}
