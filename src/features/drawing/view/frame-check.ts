// Refuses a frame's name that the game does not list, where it is given. A headless world draws nothing, so it would
// never find out otherwise.
import type { ThreadContext } from '../../../core/context.ts';
import { describe, ShoalError } from '../../../core/errors.ts';
import { Sprite } from './components.ts';
import { frameId, frameName } from './frames.ts';

export function checkSpriteFrames({ table, schema, settings }: ThreadContext): void {
  if (settings.rules < 3) return;
  const listed = new Set(['', ...Object.keys(schema.game.frames ?? {})].map(frameId));
  const field = Sprite.list.indexOf('frame');
  table.slotOf(Sprite).valueChecks.push((values) => {
    const id = values[field];
    const name = Number.isNaN(id) || listed.has(id) ? undefined : frameName(id);
    if (name === undefined) return;
    const advice = 'Check its spelling, or list it under "frames" in defineGame.';
    throw new ShoalError(
      'MISSING_TEXTURE',
      `a Sprite has the frame ${describe(name)}, which the game does not have. ${advice}`,
    );
  });
}
