// The soldiers. Each is a few rounded strokes in three dimensions, so one description gives every direction and pose.
// The team's colour replaces magenta.
import { TAU, type Brush } from '../../art/brush.ts';
import { CLIPS, FEET, FIGURES, type ClipName, type Figure } from '../pictures.ts';

type Point = [ahead: number, right: number, up: number];
type Stroke = [from: Point, to: Point, width: number, colour: string];
/** `stride` swings from −1 to 1 in a walk. `blow` goes from 1 back toward 0 in a strike, and is otherwise 0. */
type Pose = { stride: number; bob: number; blow: number };

export const OUTLINE = '#191420';
const [CLOTH, DARK_CLOTH, PALE_CLOTH] = ['#ff00ff', '#a800a8', '#ff58ff'];
const [STEEL, SKIN, WOOD, LEATHER, GOLD, HIDE] = ['#dbe4ee', '#f2bf94', '#b98a50', '#54392a', '#ffd35c', '#8a5632'];
/** How much the ground is foreshortened. */
const TILT = 0.6;

const ball = (at: Point, width: number, colour: string): Stroke => [at, at, width, colour];

/** From the hips up. */
function torso(lean: number, hips: number, hat: string): Stroke[] {
  return [
    [[0, 0, hips + 1], [lean, 0, hips + 4.2], 6.2, CLOTH],
    ball([lean + 0.7, 0, hips + 8.2], 4.2, SKIN),
    ball([lean - 0.3, 0, hips + 9.6], 4.7, hat),
  ];
}

const legs = (stride: number): Stroke[] =>
  [-1, 1].map((side) => [[0, 1.4 * side, 5], [3.2 * stride * side, 1.6 * side, 0.8], 2.4, LEATHER]);

/** A shaft through a hand, with a steel point. `slope` is in radians above the ground. */
function spear([ahead, right, up]: Point, slope: number, behind: number, before: number): Stroke[] {
  const along = (by: number): Point => [ahead + by * Math.cos(slope), right, up + by * Math.sin(slope)];
  return [
    [along(-behind), along(before - 3), 0.9, WOOD],
    [along(before - 3), along(before), 1.4, '#ffffff'],
    ball([ahead, right + 0.2, up], 2.1, SKIN),
  ];
}

function shield(ahead: number, up: number): Stroke[] {
  return [[[ahead, -3, up + 1], [ahead, -3, up - 1], 5.6, DARK_CLOTH], ball([ahead + 0.7, -3.6, up + 0.2], 1.7, GOLD)];
}

function pike({ stride, bob, blow }: Pose): Stroke[] {
  const weapon = blow ? spear([5 * blow, 3, 9], 0.1, 8, 13.5) : spear([2, 3.4, 8 + bob], stride ? 1.05 : 1.42, 6, 17);
  return [...legs(stride || blow), ...torso(1.8 * blow, 6 + bob, STEEL), ...shield(2.6, 8 + bob), ...weapon];
}

function bow({ stride, bob, blow }: Pose): Stroke[] {
  const slope = blow ? 0.3 + 0.4 * blow : -0.25;
  const arc = (ahead: number, up: number): Point => [
    ahead * Math.cos(slope) - up * Math.sin(slope),
    -2,
    9.5 + bob + ahead * Math.sin(slope) + up * Math.cos(slope),
  ];
  const stave = [arc(3.6, -6), arc(6.2, -2.6), arc(6.2, 2.6), arc(3.6, 6)];
  return [
    ...legs(stride),
    ...torso(-blow, 5.5 + bob, PALE_CLOTH),
    [[-3.2, 0.5, 7 + bob], [-3.8, 2, 12 + bob], 2.4, LEATHER],
    ball([-4, 2.4, 13.6 + bob], 2, '#fff6e0'),
    [arc(1, 0), arc(5.6, 0), 1.7, SKIN],
    ...stave.slice(1).map((to, i): Stroke => [stave[i], to, 1.2, '#e8bd70']),
  ];
}

function horse({ stride, bob, blow }: Pose): Stroke[] {
  const [back, rear] = [9.5 + bob, 2.5 * blow];
  const leg = (ahead: number, right: number, swing: number, lift: number): Stroke => [
    [ahead, right, back - 1],
    [ahead + 4.5 * swing, right, 1 + lift],
    2.1,
    LEATHER,
  ];
  return [
    ...[-2, 2].flatMap((right) => [
      leg(5.5, right, stride * (1 + right / 6) + blow, 1.6 * rear),
      leg(-5.5, right, -stride * (1 - right / 6), 0),
    ]),
    [[-9.5, 0, back + 1.5], [-12.5, 0, back - 3 + 2 * Math.abs(stride)], 2.2, '#2e211c'],
    [[-5.5, 0, back], [0, 0, back], 8.6, DARK_CLOTH],
    [[0, 0, back], [5, 0, back + rear], 8.6, CLOTH],
    [[7, 0, back + 2 + rear], [9.6, 0, back + 7 + rear], 4.4, HIDE],
    [[10, 0, back + 7.6 + rear], [13.6, 0, back + 4.8 + rear], 3.6, HIDE],
    [[11.4, 0, back + 8 + rear], [13.8, 0, back + 6 + rear], 1.3, '#fff6e0'],
    ...[-3.8, 3.8].map((right): Stroke => [[0, right, back + 3], [1.4, right, back - 1.6], 2.2, STEEL]),
    ...torso(1.5 * blow, back + 4.5, STEEL),
    [[1.5 * blow - 0.6, 0, back + 17.2], [-3.4, 0, back + 16.4], 2.2, GOLD],
    ...shield(2, back + 7),
    ...spear([2 + 4 * blow, 3.8, back + 7], blow ? -0.2 : stride ? 0.15 : 1.3, 6, 17),
  ];
}

const BUILDS = { pike, bow, horse };

function poseOf(clip: ClipName, cell: number): Pose {
  const phase = (cell + 0.25) / CLIPS[clip];
  if (clip === 'walk') return { stride: Math.sin(TAU * phase), bob: 0.5 * Math.cos(2 * TAU * phase), blow: 0 };
  return { stride: 0, bob: 0, blow: clip === 'strike' ? 1 - phase : 0 };
}

/** `eighths` is the direction, in eighths of a turn from north. */
export function paintFigure(brush: Brush, figure: Figure, clip: ClipName, eighths: number, cell: number): void {
  const [aheadX, aheadY] = [Math.sin((TAU * eighths) / 8), -Math.cos((TAU * eighths) / 8)];
  const groundY = ([ahead, right]: Point): number => ahead * aheadY + right * aheadX;
  const place = (point: Point): string =>
    `${point[0] * aheadX - point[1] * aheadY} ${groundY(point) * TILT - point[2]}`;
  const pathOf = ([from, to]: Stroke): string => `M${place(from)}L${place(to)}h0.01`;
  const nearness = ([from, to]: Stroke): number => groundY(from) + groundY(to) + TILT * (from[2] + to[2]);
  const strokes = BUILDS[figure](poseOf(clip, cell)).sort((a, b) => nearness(a) - nearness(b));

  brush.context.translate(0, (FEET - 0.5) * FIGURES[figure]);
  const length = figure === 'horse' ? 7 : 0;
  brush.within(() => {
    brush.context.transform(1, 0, 0, 0.55, 1.5, 0.4);
    brush.line(`M${place([-length, 0, 0])}L${place([length, 0, 0])}h1`, '#0c180c55', 11);
  });
  for (const stroke of strokes) brush.line(pathOf(stroke), OUTLINE, stroke[2] + Math.min(1.1, 0.6 * stroke[2]));
  for (const stroke of strokes) {
    const [, , width, colour] = stroke;
    brush.line(pathOf(stroke), colour, width);
    if (width < 3) continue;
    // The sun is at the top left.
    brush.line(pathOf(stroke), '#00000048', width);
    brush.within(() => {
      brush.context.translate(-0.08 * width, -0.1 * width);
      brush.line(pathOf(stroke), colour, 0.74 * width);
      brush.context.translate(-0.1 * width, -0.12 * width);
      brush.line(pathOf(stroke), '#ffffff50', 0.26 * width);
    });
  }
}
