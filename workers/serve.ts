import { parentEndpoint } from '#platform';
import { Heap, type Attachment } from '../src/core/memory/heap.ts';
import type { AnyGame } from '../src/world/game.ts';
import { fingerprintOf, schemaOf } from '../src/core/schema.ts';
import type { Settings } from '../src/world/settings.ts';
import { Stage } from '../src/core/context.ts';
import { helpWith, listen, type HelperApi } from './helper.ts';
import { Lead } from './lead.ts';

/** A worker that serves a game becomes either a helper or the lead of a page's world. */
export interface ServedApi extends HelperApi {
  becomeLead(attachment: Attachment, settings: Settings): Promise<void>;
  lead?: Lead;
}

/** Makes this worker available to worlds of `game`. A worker's script needs to do nothing else. */
export function serve(game: AnyGame): void {
  const schema = schemaOf(game);
  const api: ServedApi = {
    fingerprint: () => fingerprintOf(schema),
    help: helpWith((heap, settings) => new Stage(heap, schema, settings).thread),
    async becomeLead(attachment, settings) {
      const page = parentEndpoint()!;
      const stage = new Stage(await Heap.attach(attachment, 0), schema, settings);
      api.lead = new Lead(stage, (message) => page.postMessage(message));
    },
  };
  listen(api);
}
