// Files from each version of the formats, beside what the worlds that wrote them held. If one of these fails, players
// would lose their saves: change the reader, never the file.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { REPLAY, SNAPSHOT } from '../../src/core/files/file.ts';
import { openWorld } from '../support/worlds.ts';
import arena, { Score } from './fixtures/arena.ts';
import { storedPath, survey } from './fixtures/stored.ts';

const versions = Array.from({ length: Math.max(SNAPSHOT.version, REPLAY.version) }, (_, i) => i + 1);

describe.each(versions)('version %i', (version) => {
  const read = (kind: string) => readFileSync(storedPath(`v${version}.${kind}`));
  const { saved, replayed } = JSON.parse(read('json').toString());

  test('the committed snapshot opens as the world that wrote it', async () => {
    const found = await survey((world) => world.load(read('snapshot')));
    expect(found).toMatchObject(saved);
    expect(Object.keys(found.entities)).toEqual(Object.keys(saved.entities));
  });

  test('the committed recording replays, with every hash in it agreeing', async () => {
    const world = await openWorld(arena, { replay: read('replay') });
    world.step(world.replayTicksLeft);
    const { fired, points, luck, lanes } = world.resource(Score);
    expect({ tick: world.tick, score: { fired, points, luck, lanes: [...lanes] } }).toEqual(replayed);
  });
});
