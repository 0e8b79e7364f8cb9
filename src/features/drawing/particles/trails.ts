// A trail's bursts are born between ticks, on the line from where it was to where it is, so a fast one leaves no gaps.
import { ShoalError } from '../../../core/errors.ts';
import { mix, unitFromHash } from '../../../core/math/random.ts';
import { atan2, cos, sin } from '../../../core/math/trigonometry.ts';
import { Child, WorldTransform } from '../../physics/hierarchy/components.ts';
import { Transform } from '../../physics/movement/components.ts';
import { movementMemory } from '../../physics/movement/memory.ts';
import { describeId, frameId } from '../view/frames.ts';
import { packingMemory } from '../view/memory.ts';
import type { Bursts } from './bursts.ts';
import { MAX_TRAIL_RATE, Trail } from './components.ts';

const TRAILING = { all: [Trail, Transform] };

export function fireTrails(bursts: Bursts): void {
  const { selector, context } = bursts.simulation;
  if (!bursts.isDrawn || selector.listChunks(TRAILING) === 0) return;
  const { table, heap, schema } = context;
  const { effect, rate, offsetX, offsetY, angle } = table.slotOf(Trail).columns;
  const [local, composed] = [Transform, WorldTransform].map((component) => table.slotOf(component).columns);
  const { trailX, trailY, trailStamps } = bursts.memory;
  const { jumped } = heap.get(movementMemory);
  const { hidden } = heap.get(packingMemory);
  const linked = table.bitsOf(Child, WorldTransform);
  const ids = bursts.effects.map(({ name }) => frameId(name));
  const { ticks } = bursts;

  for (const row of selector.borrow(TRAILING)) {
    const index = ids.indexOf(effect[row]);
    if (index < 0) throw unknownEffect(table.handles[row], effect[row]);
    if (hidden[row]) continue;
    const isChild = (table.masks[row] & linked) === linked;
    const turn = isChild ? atan2(composed.xy[row], composed.xx[row]) : local.rotation[row];
    let x = (isChild ? composed : local).x[row];
    let y = (isChild ? composed : local).y[row];
    if (offsetX[row] !== 0 || offsetY[row] !== 0) {
      const along = offsetX[row] * (isChild ? 1 : local.scaleX[row]);
      const across = offsetY[row] * (isChild ? 1 : local.scaleY[row]);
      x += isChild ? along * composed.xx[row] + across * composed.yx[row] : along * cos(turn) - across * sin(turn);
      y += isChild ? along * composed.xy[row] + across * composed.yy[row] : along * sin(turn) + across * cos(turn);
    }
    const entity = table.handles[row];
    const travelled = trailStamps[row] === mix(entity, ticks - 1) && !hasJumped(row);
    const stepX = travelled ? x - trailX[row] : 0;
    const stepY = travelled ? y - trailY[row] : 0;
    trailX[row] = x;
    trailY[row] = y;
    trailStamps[row] = mix(entity, ticks);

    // Each entity has a phase of its own, so that slow trails do not all fire in one tick.
    const perTick = Math.min(rate[row], MAX_TRAIL_RATE) * schema.dt;
    const before = ticks * perTick + unitFromHash(mix(entity, 0));
    for (let due = Math.floor(before) + 1; due <= before + perTick; due++) {
      const late = (due - before) / perTick;
      bursts.addAt(index, x - stepX * (1 - late), y - stepY * (1 - late), turn + angle[row], late);
    }
  }

  /** Whether the row, or one of its ancestors, was teleported. */
  function hasJumped(row: number): boolean {
    if (jumped[row] !== 0 || (table.masks[row] & linked) !== linked) return jumped[row] !== 0;
    return hasJumped(table.rowOf(table.slotOf(Child).columns.parent[row]));
  }
}

function unknownEffect(entity: number, id: number): ShoalError {
  return new ShoalError(
    'NOT_LISTED',
    `entity ${entity} trails the effect ${describeId(id)}. List that in particles().`,
  );
}
