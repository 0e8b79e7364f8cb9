// The title is a formation too: harmless fish that swim up and down the strokes of its letters.
import { cos, defineComponent, defineSystem, intField, sin, Transform, Velocity, type World } from 'shoal-engine';
import { Fish, fishParts, swim } from './fish.ts';
import { Setting } from './match.ts';
import { HEIGHT, TAU, WIDTH } from './sea.ts';

/** How many fish the title has in a local game. The page times them, to size the swarm. */
export const TITLE_FISH = 9000;

type Point = [x: number, y: number];

const SPACING = 4;
const [TOP, MIDDLE, BOTTOM] = [190, 340, 490];

/** Points about `SPACING` apart. */
const sample = (length: number, at: (share: number) => Point): Point[] =>
  Array.from({ length: Math.ceil(length / SPACING) }, (_, i) => at((i * SPACING) / length));

const line = ([x0, y0]: Point, [x1, y1]: Point): Point[] =>
  sample(Math.sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)), (t) => [x0 + t * (x1 - x0), y0 + t * (y1 - y0)]);

/** Part of an ellipse, between two angles in turns. */
const arc = ([x, y]: Point, [radiusX, radiusY]: Point, from: number, to: number): Point[] =>
  sample(Math.PI * (radiusX + radiusY) * Math.abs(to - from), (t) => {
    const angle = TAU * (from + t * (to - from));
    return [x + radiusX * cos(angle), y + radiusY * sin(angle)];
  });

/** There and back, so that every stroke is a loop. */
const both = (...pieces: Point[][]): Point[] => [...pieces.flat(), ...pieces.flat().reverse()];

const O = arc([985, MIDDLE], [125, 152], 0, 1);
const STROKES = [
  both(arc([345, 264], [92, 76], -0.07, -0.75), arc([345, 416], [98, 76], -0.25, 0.44)),
  both(line([550, TOP], [550, BOTTOM])),
  both(line([745, TOP], [745, BOTTOM])),
  both(line([575, MIDDLE], [720, MIDDLE])),
  [...O, ...O],
  both(line([1185, BOTTOM], [1305, TOP]), line([1305, TOP], [1425, BOTTOM])),
  both(line([1250, 405], [1360, 405])),
  both(line([1525, TOP], [1525, BOTTOM]), line([1525, BOTTOM], [1690, BOTTOM])),
];

/** `place` is the point of the stroke that it started at, and `pace` is in points a tick. */
export const InTitle = defineComponent('InTitle', { stroke: intField(), place: 0, pace: 0, offsetX: 0, offsetY: 0 });

/** The fish appear all over the screen, and gather. */
export function spawnTitle(world: World): void {
  const { online, swarm } = world.resource(Setting);
  const count = online ? swarm : TITLE_FISH;
  const fish = fishParts(Math.min(Math.sqrt(3600 / count), 2));
  const points = STROKES.flat().length;
  STROKES.forEach((path, stroke) => {
    for (let place = 0; place < path.length; place += points / count) {
      const [angle, reach] = [TAU * world.random(), (online ? 16 : 30) * Math.sqrt(world.random())];
      const [offsetX, offsetY] = [reach * cos(angle), reach * sin(angle)];
      world.spawn(
        ...fish,
        Transform({ x: WIDTH * world.random(), y: HEIGHT * world.random() }),
        Velocity(),
        InTitle({ stroke, place, pace: 0.16 + 0.14 * world.random(), offsetX, offsetY }),
        Fish({ hue: (0.85 * (path[Math.floor(place)][0] - 240)) / 1460 + 0.15 * world.random() }),
      );
    }
  });
}

/** The fish swim off to the left. */
export function dismissTitle(world: World): void {
  for (const row of world.query({ all: [InTitle] })) {
    world.remove(world.entityAt(row), InTitle);
    world.set(world.entityAt(row), Fish, { wishX: -500 - 500 * world.random(), wishY: 300 * (world.random() - 0.4) });
  }
}

export const spell = defineSystem({
  name: 'spell',
  before: [swim],
  reads: { member: InTitle, at: Transform },
  writes: { fish: Fish },
  run(rows, { member, at, fish }, tick) {
    for (const row of rows) {
      const path = STROKES[member.stroke[row]];
      const point = path[Math.floor(member.place[row] + member.pace[row] * tick.number) % path.length];
      fish.wishX[row] = 3 * (point[0] + member.offsetX[row] - at.x[row]);
      fish.wishY[row] = 3 * (point[1] + member.offsetY[row] - at.y[row]);
    }
  },
});
