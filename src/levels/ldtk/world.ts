// Where a level lies among the others of its world.
import type { Crop, LevelNeighbour, WorldPlace } from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';

const SIDES = new Map<unknown, LevelNeighbour['side']>(
  Object.entries({
    ...{ n: 'north', s: 'south', e: 'east', w: 'west', o: 'overlap', '>': 'above', '<': 'below' },
    ...{ ne: 'north-east', nw: 'north-west', se: 'south-east', sw: 'south-west' },
  } as const),
);

/** `levels` are those of `world`, and `level` is one of them. */
export function placeOf(level: Fields, levels: readonly Fields[], world: Fields): WorldPlace {
  const layout = world.text('worldLayout', 'Free');
  const [across, down] = [layout === 'LinearHorizontal', layout === 'LinearVertical'];
  // A linear world stores no places. Its levels follow one another.
  let [nextX, nextY] = [0, 0];
  const boxes = levels.map((each): Crop => {
    const [width, height] = [each.number('pxWid', 0), each.number('pxHei', 0)];
    const [x, y] = across || down ? [nextX, nextY] : [each.number('worldX', 0), each.number('worldY', 0)];
    [nextX, nextY] = [across ? x + width : 0, down ? y + height : 0];
    return { x, y, width, height };
  });
  const index = levels.indexOf(level);
  // Before 1.0, a level had a `uid` and no `iid`.
  const indexes = new Map(levels.map(({ raw }, i) => [raw.iid ?? raw.uid, i]));
  const links: [index: number | undefined, side: unknown][] =
    across || down
      ? [
          [index - 1, across ? 'w' : 'n'],
          [index + 1, across ? 'e' : 's'],
        ]
      : level.list('__neighbours').map(({ raw }) => [indexes.get(raw.levelIid ?? raw.levelUid), raw.dir]);
  const neighbours = links.flatMap(([i = -1, direction]): LevelNeighbour[] => {
    const side = SIDES.get(direction);
    if (!levels[i] || !side) return [];
    const name = levels[i].text('identifier');
    return [{ name, id: levels[i].text('iid', name), side, ...boxes[i] }];
  });
  return { x: boxes[index].x, y: boxes[index].y, depth: level.number('worldDepth', 0), neighbours };
}
