import { parentEndpoint } from '#platform';
import { Heap, type Attachment } from '../src/core/memory/heap.ts';
import type { AnyGame } from '../src/world/game.ts';
import { fingerprintOf } from '../src/world/fingerprint.ts';
import { schemaOf } from '../src/world/schema.ts';
import type { Settings } from '../src/core/settings.ts';
import { createContext } from '../src/world/assemble.ts';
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
    help: helpWith(async (heap, settings) => (await createContext(heap, schema, settings)).thread),
    async becomeLead(attachment, settings) {
      const page = parentEndpoint()!;
      const context = await createContext(await Heap.attach(attachment, 0), schema, settings);
      api.lead = new Lead(context, (message) => page.postMessage(message));
    },
  };
  listen(api);
}
