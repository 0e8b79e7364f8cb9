// Flatbush and box-intersect find bounding boxes that overlap. Movement and the exact test are plain JavaScript.
import { createRequire } from 'node:module';
import Flatbush from 'flatbush';
import type { Bodies, Detector } from './bodies.ts';

type BoxIntersect = (boxes: number[][], visit: (a: number, b: number) => void) => void;
const boxIntersect = createRequire(import.meta.url)('box-intersect') as BoxIntersect;

export function flatbush(bodies: Bodies): Detector {
  const { count, radius, position, half } = bodies;
  const [[x, y], [halfX, halfY]] = [position, half];
  const pairs: number[] = [];
  let current = 0;
  // The filter keeps nothing, which spares each search its array of results.
  const visit = (other: number): boolean => {
    if (other > current && bodies.touch(current, other)) pairs.push(current, other);
    return false;
  };
  return {
    name: 'Flatbush',
    note: 'Flatbush is rebuilt each tick and searched once for each body. It gives pairs, with no normals or depths.',
    pairs: () => pairs,
    tick() {
      bodies.move();
      pairs.length = 0;
      const index = new Flatbush(count);
      for (let i = 0; i < count; i++) {
        const reachX = halfX[i] + radius[i];
        const reachY = halfY[i] + radius[i];
        index.add(x[i] - reachX, y[i] - reachY, x[i] + reachX, y[i] + reachY);
      }
      index.finish();
      for (current = 0; current < count; current++) {
        const reachX = halfX[current] + radius[current];
        const reachY = halfY[current] + radius[current];
        index.search(x[current] - reachX, y[current] - reachY, x[current] + reachX, y[current] + reachY, visit);
      }
    },
  };
}

export function boxIntersection(bodies: Bodies): Detector {
  const { count, radius, position, half } = bodies;
  const axes = position.length;
  const boxes = Array.from({ length: count }, () => new Array<number>(2 * axes).fill(0.5));
  const pairs: number[] = [];
  const visit = (a: number, b: number): void => {
    if (bodies.touch(a, b)) pairs.push(a, b);
  };
  return {
    name: 'box-intersect',
    note: 'box-intersect gets the same arrays each tick, and a visitor. It gives pairs, with no normals or depths.',
    pairs: () => pairs,
    tick() {
      bodies.move();
      pairs.length = 0;
      for (let i = 0; i < count; i++) {
        const box = boxes[i];
        for (let axis = 0; axis < axes; axis++) {
          const reach = half[axis][i] + radius[i];
          box[axis] = position[axis][i] - reach;
          box[axes + axis] = position[axis][i] + reach;
        }
      }
      boxIntersect(boxes, visit);
    },
  };
}
