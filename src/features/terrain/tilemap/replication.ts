// A map on the wire: all of it for a joiner or when it is replaced, and otherwise the cells that have changed.
import { NO_ENTITY } from '../../../core/entities/handles.ts';
import type { Replicator, WireReader, WireWriter } from '../../../core/plugins/plugin.ts';
import { withoutFolders } from './addresses.ts';
import { install } from './install.ts';
import type { Plane } from './grid.ts';
import { unmetNeeds } from './limits.ts';
import { COSTS, WALLS } from './memory.ts';
import { readArt, readShape, type Checks } from './saving.ts';
import type { MapState } from './state.ts';

const NO_MAP = 0;
const WHOLE_MAP = 1;
const CELLS = 2;
/** Past this many changes in a frame, the whole map is sent, which bounds the memory that they take. */
const MAX_CHANGES = 2 ** 16;

function sender(state: MapState): ReturnType<Replicator<MapState>['sender']> {
  const changed = new Map<number, [plane: number, index: number]>();
  let isReplaced = false;
  state.watchers.push({
    changed(plane, index) {
      if (!isReplaced) isReplaced = changed.set(plane * 2 ** 32 + index, [plane, index]).size > MAX_CHANGES;
    },
    replaced: () => (isReplaced = true),
  });
  return {
    whole: (out) => writeMap(state, out),
    changes(out) {
      if (isReplaced) writeMap(state, out);
      else if (changed.size > 0) {
        const { planes } = state.grid;
        out.varint(CELLS);
        for (const [plane, index] of changed.values())
          out.varint(plane).varint(index).varint(planes[plane].cells[index]);
      }
      isReplaced = false;
      changed.clear();
    },
  };
}

function writeMap({ entity, shape, art, grid }: MapState, out: WireWriter): void {
  if (entity === NO_ENTITY) return void out.varint(NO_MAP);
  const text = new TextEncoder().encode(JSON.stringify({ shape, art: withoutFolders(art) }));
  out.varint(WHOLE_MAP).varint(text.length).raw(text);
  // Run-length encoding: a cell's value is doubled, and an odd number says that a count follows.
  for (const { cells } of grid.planes) {
    for (let start = 0, end = 0; start < cells.length; start = end) {
      while (end < cells.length && cells[end] === cells[start]) end++;
      if (end - start === 1) out.varint(2 * cells[start]);
      else out.varint(2 * cells[start] + 1).varint(end - start);
    }
  }
}

function receive(state: MapState, from: WireReader, malformed: (problem: string) => never): void {
  const damaged = (): never => malformed('its tile map cannot be right');
  const checked = (plane: number, value: number): number =>
    value < (plane === WALLS ? 2 : plane === COSTS ? 256 : 2 ** 32) && (value > 0 || plane !== COSTS)
      ? value
      : damaged();
  const kind = from.varint();
  if (kind === NO_MAP) {
    if (state.entity !== NO_ENTITY) state.simulation.edits.destroy(state.simulation.context.table.rowOf(state.entity));
  } else if (kind === CELLS) {
    while (from.remaining > 0) {
      const [plane, index] = [from.varint(), from.varint()];
      if (!(index < state.grid.planes[plane]?.cells.length)) damaged();
      state.writeOne(plane, index, checked(plane, from.varint()));
    }
  } else if (kind === WHOLE_MAP) {
    const checks = checksFor(damaged);
    const map = checks.record(parse(from.raw(from.varint())), '');
    const shape = readShape(checks, map.shape);
    if (unmetNeeds(state.limits, shape)) damaged();
    const cells = state.grid.planesFor(shape.width, shape.height, shape.layers).map((plane, i): Plane['cells'] => {
      const values = new Uint32Array(plane.cells.length);
      for (let at = 0; at < values.length;) {
        const head = from.varint();
        const count = checks.int(head % 2 ? from.varint() : 1, '', 1, values.length - at);
        values.fill(checked(i, Math.floor(head / 2)), at, (at += count));
      }
      return values;
    });
    install(state, shape, readArt(checks, map.art), cells);
  } else damaged();
}

function parse(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

function checksFor(damaged: () => never): Checks {
  return {
    damaged,
    record: (value) => (typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : damaged()),
    list: (value) => (Array.isArray(value) ? value : damaged()),
    flag: (value) => (typeof value === 'boolean' ? value : damaged()),
    int: (value, _, min, max) =>
      Number.isInteger(value) && Number(value) >= min && Number(value) <= max ? Number(value) : damaged(),
  };
}

export const mapReplicator: Replicator<MapState> = {
  sender,
  receive,
  owns: (state, entity) => entity === state.entity,
};
