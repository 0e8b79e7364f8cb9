// What each team sees and has explored, in a snapshot and in the hash.
import { ShoalError } from '../../../core/errors.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import { readShape } from '../tilemap/saving.ts';
import { MAX_TEAMS } from './kernels/format.ts';
import { planeWordsOf } from './memory.ts';
import type { Survey } from './survey.ts';

const WHAT = 'fog of war';

export function saveSight(survey: Survey, out: StateWriter): object {
  const [seen, explored] = [survey.planes('seen'), survey.planes('explored')];
  out.expose({ seen, explored });
  const { nextLine, limits } = survey;
  return {
    vision:
      seen.length === 0 ? null : { teams: limits.teams, nextLine, seen: out.add(seen), explored: out.add(explored) },
  };
}

/** A file without it, as from before the game had the plugin, starts with nothing explored. */
export function readSight(survey: Survey, { file }: StoredWorld): Install | void {
  if (!file.manifest.vision) return;
  const record = file.record(file.manifest.vision, WHAT);
  const { width, height } = readShape(file, file.record(file.record(file.manifest.tilemap, WHAT).map, WHAT).shape);
  const teams = file.int(record.teams, WHAT, 1, MAX_TEAMS);
  if (teams > survey.limits.teams) {
    throw new ShoalError('GAME_MISMATCH', `this snapshot has the sight of ${teams} teams. Raise "teams" in vision.`);
  }
  const nextLine = file.int(record.nextLine, WHAT, -1, height - 1);
  const [seen, explored] = [record.seen, record.explored].map((section) =>
    file.sectionOf(Uint32Array, section, WHAT, teams * planeWordsOf(width, height)),
  );
  return () => {
    survey.memory.seen.set(seen);
    survey.memory.explored.set(explored);
    survey.nextLine = nextLine;
  };
}
