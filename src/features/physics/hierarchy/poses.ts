// Questions in world space about single entities. Each composes the ancestors that it needs, so the answers are
// up to date at any time, and have the same bits as the system `hierarchy` gives.
import type { Slot, Table } from '../../../core/entities/table.ts';
import { ShoalError } from '../../../core/errors.ts';
import { basisOfAngles, decompose, determinant, into, minus, outOf, type Basis, type Vector } from './affine.ts';
import { atan2 } from '../../../core/math/trigonometry.ts';
import { Transform } from '../movement/components.ts';
import { WorldTransform } from './components.ts';
import type { Composer } from './composer.ts';
import type { Tree } from './tree.ts';

type Fields = readonly [x: string, y: string, z: string];

const POSITION: Fields = ['x', 'y', 'z'];
const ANGLES: Fields = ['rotationX', 'rotationY', 'rotation'];
const SCALES: Fields = ['scaleX', 'scaleY', 'scaleZ'];
const IGNORED_IN_2D = ['z', 'rotationX', 'rotationY', 'scaleZ'];

/** The space in which a row's children have their Transforms. */
interface Space {
  origin: Vector;
  basis: Basis;
}

const WORLD_SPACE: Space = { origin: [0, 0, 0], basis: basisOfAngles([0, 0, 0]) };

export class Poses {
  private readonly local: Slot;
  private readonly composed: Slot;

  constructor(
    private readonly table: Table,
    private readonly tree: Tree,
    private readonly composer: Composer,
    private readonly dimensions: number,
  ) {
    this.local = table.slotOf(Transform);
    this.composed = table.slotOf(WorldTransform);
  }

  /** A root with no Transform is at the origin. */
  positionOf(row: number): Vector {
    const isLinked = this.tree.hasMatrix(row);
    if (!isLinked && !this.table.has(row, this.local)) return WORLD_SPACE.origin;
    if (isLinked) this.composer.composeWithAncestors(row);
    const { x, y, z } = (isLinked ? this.composed : this.local).columns;
    return [x[row], y[row], this.dimensions === 3 ? z[row] : 0];
  }

  /** The local rotation that faces a point of the world, or NaN if none does. */
  rotationToward(row: number, x: number, y: number): number {
    const from = this.positionOf(row);
    const parent = this.parentInWorld(row);
    const outer: Vector = [x - from[0], y - from[1], 0];
    const [across, up] = parent < 0 ? outer : into(this.spaceOf(parent).basis, outer);
    return Number.isFinite(across + up) && (across !== 0 || up !== 0) ? atan2(up, across) : NaN;
  }

  /** Values for the row's Transform that would leave it where it is under `parent`, or as a root for −1. */
  keepingWorld(row: number, parent: number): number[] {
    const before = this.parentInWorld(row);
    const after = parent >= 0 && !this.isOnScreen(parent) ? parent : -1;
    if (before === after) return Transform.list.parse(undefined);
    const [from, to] = [before, after].map((each) => this.soundSpaceOf(each));
    const turned = basisOfAngles(this.vectorOf(row, ANGLES)).map((axis) => into(to.basis, outOf(from.basis, axis)));
    const { angles, scales } = decompose([turned[0], turned[1], turned[2]], this.mirrorsOf([before, after]));
    const position = into(to.basis, minus(this.positionOf(row), to.origin));
    const ownScales = this.vectorOf(row, SCALES);

    const values: Record<string, number> = {};
    for (let axis = 0; axis < 3; axis++) {
      // Adding 0 turns −0 into 0.
      values[POSITION[axis]] = position[axis] + 0;
      values[ANGLES[axis]] = angles[axis] + 0;
      values[SCALES[axis]] = scales[axis] * ownScales[axis] + 0;
    }
    if (this.dimensions === 2) for (const field of IGNORED_IN_2D) delete values[field];
    return Transform.list.parse(values);
  }

  private isOnScreen(row: number): boolean {
    return (this.table.masks[row] & this.tree.screenBit) !== 0;
  }

  private parentInWorld(row: number): number {
    const parent = this.tree.parentOf(row);
    return parent >= 0 && this.tree.hasMatrix(parent) ? parent : -1;
  }

  /** Three fields of Transform, with the defaults for those that the row lacks or the game ignores. */
  private vectorOf(row: number, fields: Fields): Vector {
    const { list } = Transform;
    const [x, y, z] = fields.map((field) => {
      const counts = this.table.has(row, this.local) && (this.dimensions === 3 || !IGNORED_IN_2D.includes(field));
      return counts ? this.local.columns[field][row] : list.defaults[list.indexOf(field)];
    });
    return [x, y, z];
  }

  private spaceOf(row: number): Space {
    const origin = this.positionOf(row);
    if (this.tree.hasMatrix(row)) {
      const { xx, xy, xz, yx, yy, yz, zx, zy, zz } = this.composed.columns;
      const [x, y, z]: Vector[] = [
        [xx[row], xy[row], xz[row]],
        [yx[row], yy[row], yz[row]],
        [zx[row], zy[row], zz[row]],
      ];
      return { origin, basis: [x, y, z] };
    }
    const turn = basisOfAngles(this.vectorOf(row, ANGLES));
    const [x, y, z] = this.vectorOf(row, SCALES);
    return { origin, basis: [outOf(turn, [x, 0, 0]), outOf(turn, [0, y, 0]), outOf(turn, [0, 0, z])] };
  }

  /** The same, refusing a space that is flat and so has no inverse. */
  private soundSpaceOf(row: number): Space {
    if (row < 0) return WORLD_SPACE;
    const space = this.spaceOf(row);
    if (determinant(space.basis) !== 0 && !this.mirrorsOf([row]).includes(0)) return space;
    throw new ShoalError(
      'INVALID_LINK',
      `"keepWorld" cannot undo entity ${this.table.handles[row]}, which has a world scale of 0. Give it another scale first.`,
    );
  }

  /** For each axis, the product of the signs of the scales of these rows and of all above them. */
  private mirrorsOf(rows: number[]): Vector {
    const signs: [number, number, number] = [1, 1, 1];
    for (const first of rows) {
      for (let row = first; row >= 0; row = this.parentInWorld(row)) {
        this.vectorOf(row, SCALES).forEach((scale, axis) => (signs[axis] *= Math.sign(scale)));
      }
    }
    return signs;
  }
}
