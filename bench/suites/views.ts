// An .io game's server: 100 clients over WebSockets on loopback, among pellets of which a tenth drift. A frame's cost is
// the server's three ticks, socket writes included, less the time of the world's own steps.
import type { Game } from 'shoal-engine';
import { entitiesOf } from '../harness/format.ts';
import { pellets, PELLETS_IN_VIEW } from '../harness/pellets.ts';
import type { Recorder } from '../harness/recorder.ts';
import type { Timing } from '../harness/report.ts';
import { openRoom } from '../harness/room.ts';
import { defineSuite } from '../harness/suite.ts';

const CLIENTS = 100;
const FRAMES_A_SECOND = 20;
const [WARM_UP_FRAMES, FRAMES] = [60, 60];

async function measure(
  bench: Recorder,
  name: string,
  game: Game,
  entities: number,
  clients: number,
  atMost?: number,
): Promise<Timing> {
  bench.progress(name);
  const room = await openRoom(game, entities + clients, clients);
  const frames = [];
  for (let i = 0; i < WARM_UP_FRAMES + FRAMES; i++) frames.push(await room.frame());
  await room.close();
  const timed = frames.slice(WARM_UP_FRAMES);
  const bytes = (timed.reduce((sum, frame) => sum + frame.bytes, 0) / FRAMES) * FRAMES_A_SECOND;
  bench.figure(`to a client, ${name}`, bytes, 'bytes/s', atMost ? { atMost } : undefined);
  return bench.timing(
    `frame, ${name}`,
    timed.map(({ serverMs, worldMs }) => serverMs - worldMs),
  );
}

export default defineSuite({
  description: 'Server time and bytes sent for 100 clients among pellets, with views and without.',
  trials: ({ sizes = [50_000] }) =>
    sizes.map((entities) => ({
      title: `${CLIENTS} clients, ${entitiesOf(entities)}`,
      entities,
      async run(bench) {
        const views = await measure(bench, 'views', pellets(entities, 0.1, true), entities, CLIENTS, 60_000);
        const everything = await measure(bench, 'no views', pellets(entities, 0.1, false), entities, CLIENTS);
        await measure(bench, 'views, one client, all at rest', pellets(entities, 0, true), entities, 1);
        bench.ratio('no views / views', everything, views);
        bench.note(
          `Each player walks, and sees ${PELLETS_IN_VIEW} pellets. Bytes leave out the headers of WebSocket, TCP and IP.`,
        );
      },
    })),
});
