// What a snapshot or a recording says of itself, read without a game or a world.
import { alignedBytes, FileReader, isOfKind, REPLAY, SNAPSHOT } from '../core/files/file.ts';
import { expandHead, isCompressed } from './compressed.ts';
import { gameVersionOf } from './renames.ts';
import { ReplayLog } from './replay-log.ts';

/** What `describeFile` gives. */
export interface FileDescription {
  kind: 'snapshot' | 'recording';
  /** The `version` of the game that wrote it. */
  version: number;
  /** A snapshot's `tick`, or the number of ticks in a recording. */
  tick: number;
}

/** Describes a snapshot, compressed or not, or a recording. It rejects if the file is damaged or of another kind. */
export async function describeFile(bytes: Uint8Array | ArrayBuffer): Promise<FileDescription> {
  const given = alignedBytes('the file', bytes);
  if (isOfKind(REPLAY, given)) {
    const { file, ticks } = new ReplayLog(given);
    return { kind: 'recording', version: gameVersionOf(file), tick: ticks };
  }
  const file = isCompressed(given)
    ? new FileReader(SNAPSHOT, await expandHead(given), true)
    : new FileReader(SNAPSHOT, given);
  const tick = file.int(file.record(file.manifest.world, 'manifest').tick, 'tick', 0, 2 ** 52);
  return { kind: 'snapshot', version: gameVersionOf(file), tick };
}
