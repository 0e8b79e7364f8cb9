// Putting a map in place, and the check that `map.create` and `map.load` share.
import { NO_ENTITY, type Entity } from '../../../core/entities/handles.ts';
import { ShoalError } from '../../../core/errors.ts';
import { Static, Transform } from '../../physics/movement/components.ts';
import type { Art } from './art.ts';
import { unmetNeeds } from './limits.ts';
import { MapEntity, type MapShape, type MapState } from './state.ts';

export function checkFits(state: MapState, shape: MapShape): void {
  const needs = unmetNeeds(state.limits, shape);
  if (needs) throw new ShoalError('LEVEL_LIMIT', `this map needs ${needs}. Raise that in tilemap.`);
}

/** A map that replaces another keeps the same entity. */
export function install(state: MapState, shape: MapShape, art: Art, cells: Parameters<MapState['replace']>[3]): Entity {
  const { edits } = state.simulation;
  let { entity } = state;
  if (entity === NO_ENTITY) {
    edits.requireRoomFor(1);
    entity = edits.spawn([MapEntity(), Transform(), Static()] as never, 3);
  }
  state.replace(entity, shape, art, cells);
  return entity;
}
