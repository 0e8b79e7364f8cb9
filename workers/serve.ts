import type { AnyGame } from '../src/world/game.ts';
import { fingerprintOf, schemaOf } from '../src/world/schema.ts';
import { Stage } from '../src/world/stage.ts';
import { helpWith, listen } from './helper.ts';

/** Makes this worker available to worlds of `game`. A worker's script needs to do nothing else. */
export function serve(game: AnyGame): void {
  const schema = schemaOf(game);
  listen({
    fingerprint: () => fingerprintOf(schema),
    help: helpWith((heap, settings) => new Stage(heap, schema, settings).thread),
  });
}
