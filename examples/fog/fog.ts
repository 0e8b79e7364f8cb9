// Fog of war, as a plugin for any game: it clears around the colliders of some layers, and creeps back when they leave.
import { arrayField, collision, defineComponent, defineJob, definePlugin, defineResource } from 'shoal-engine';
import { defineSystem, intField, NO_ENTITY, Sprite, Transform, type Plugin } from 'shoal-engine';

export interface FogOptions {
  /** The area to cover, from the origin, and the side of a cell, in world units. */
  width: number;
  height: number;
  cellSize: number;
  /** The layers of those who see, and how far they do. */
  mask: number;
  sight: number;
}

/** The share of full light that a cell loses in a second, and what it keeps once it has been seen. */
const FADE = 0.4;
const REMEMBERED = 0.25;

const FogCell = defineComponent('FogCell', { index: intField() });

export function fogOfWar({ width, height, cellSize, mask, sight }: FogOptions): Plugin {
  const columns = Math.ceil(width / cellSize);
  const count = columns * Math.ceil(height / cellSize);
  const xOf = (cell: number): number => ((cell % columns) + 0.5) * cellSize;
  const yOf = (cell: number): number => (Math.floor(cell / columns) + 0.5) * cellSize;
  const Fog = defineResource('Fog', { light: arrayField(Float32Array, count) });

  const reveal = defineJob({
    name: 'reveal',
    after: [collision],
    count,
    writes: { fog: Fog },
    run(start, end, { fog: { light } }, tick) {
      for (let cell = start; cell < end; cell++) {
        const isSeen = tick.nearest({ x: xOf(cell), y: yOf(cell), mask, maxDistance: sight }) !== NO_ENTITY;
        if (isSeen) light[cell] = 1;
        else if (light[cell] > REMEMBERED) light[cell] -= FADE * tick.dt;
      }
    },
  });

  const shade = defineSystem({
    name: 'shade',
    after: [reveal],
    reads: { cell: FogCell },
    writes: { sprite: Sprite },
    run(rows, { cell, sprite }, tick) {
      const { light } = tick.resource(Fog);
      for (const row of rows) sprite.alpha[row] = 1 - light[cell.index[row]];
    },
  });

  return definePlugin({
    name: 'fog',
    systems: [reveal, shade],
    setup(world) {
      const shadow = Sprite({ width: cellSize, height: cellSize, tint: 0x05080f, zIndex: 100 });
      for (let index = 0; index < count; index++) {
        world.spawn(FogCell({ index }), Transform({ x: xOf(index), y: yOf(index) }), shadow);
      }
    },
  });
}
