// The command `teleport`: a move that is neither swept nor interpolated.
import { checkFinite, checkKeys } from '../../../core/checks.ts';
import type { CommandWriter } from '../../../core/commands/writer.ts';
import type { Entity } from '../../../core/entities/handles.ts';
import type { FeatureCommand } from '../../../core/plugins/plugin.ts';
import { Transform } from './components.ts';
import type { Movement } from './movement.ts';

/** A position in world units. */
export interface Point {
  x: number;
  y: number;
  z?: number;
}

const POINT_KEYS = ['x', 'y', 'z'];

/** A checked point as values for `Transform`. */
export function positionValues(to: Point): number[] {
  checkKeys('a position', to, POINT_KEYS);
  checkFinite('x', to.x);
  checkFinite('y', to.y);
  return Transform.list.parse(to);
}

/** On any thread, in a parallel system. */
export function queueTeleport(writer: CommandWriter, entity: Entity, to: Point): void {
  const values = positionValues(to);
  writer.checkEntity(entity);
  writer.open(teleportCommand);
  writer.write(entity);
  writer.writeNumbers(values);
}

/** On the world's own thread, when that system has ended. */
export const teleportCommand: FeatureCommand<Movement> = {
  apply(movement, reader) {
    const row = reader.readRow();
    const values = reader.readValues(Transform.list);
    if (row >= 0 && reader.table.has(row, reader.table.slotOf(Transform))) movement.teleport(row, values);
  },
};
