// A client's world is some ticks behind its player's input. So, only while a frame is packed, the player's own entity is
// moved on by the inputs that have yet to come back, and then every word is put back. The world is never rolled back.
import type { Entity } from '../../core/entities/handles.ts';
import { Guess } from '../../core/systems/guess.ts';
import { Camera } from '../../features/drawing/view/components.ts';
import { PlayerInput } from '../../features/gameplay/input/components.ts';
import { inputPlugin } from '../../features/gameplay/input/index.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { Transform } from '../../features/physics/movement/components.ts';
import type { World } from '../../world/world.ts';

/** Calls `draw` while the player, and the cameras that follow it, are where `inputs` will take them. */
export function showAhead(world: World, player: Entity, inputs: readonly CheckedInput[], draw: () => void): void {
  if (inputs.length === 0 || world.paused || !world.has(player, Transform)) return draw();
  const { simulation } = world;
  const guess = new Guess(simulation.context.table, world.rowOf(player), world.tick);
  const markMoved = (): void => {
    for (const component of [PlayerInput, Camera]) simulation.freshness.wrote([Transform], [component]);
  };
  try {
    for (const input of inputs) {
      simulation.get(inputPlugin).mover.write(guess.row, input);
      simulation.schedule.runOnRow(guess);
    }
    markMoved();
    draw();
  } finally {
    guess.undo();
    markMoved();
  }
}
