// A recording, matched with a game before any world is made for it.
import type { AnyEventType } from '../core/definitions/event.ts';
import { COLUMN_TYPES } from '../core/definitions/fields.ts';
import { ShoalError } from '../core/errors.ts';
import { FileReader, REPLAY } from '../core/files/file.ts';
import type { Schema } from '../core/schema.ts';
import { RULES, type Settings } from '../core/settings.ts';
import { Matcher } from './matcher.ts';
import { readData } from './plain-data.ts';
import { textOf, type Name } from './renames.ts';
import { ReplayLog, type RecordedType } from './replay-log.ts';
import { RECORDED_SETTINGS, recordedGame } from './replay-format.ts';

/** One of the game's event types, and where each of its fields is among the recorded ones, or −1. */
interface MatchedType {
  type: AnyEventType;
  places: number[];
}

/** The options that a replay was recorded with. */
export function recordedOptions(bytes: Uint8Array | ArrayBuffer): Partial<Settings> {
  const file = new FileReader(REPLAY, bytes);
  const stored = file.record(file.manifest.settings, 'settings');
  const settings = Object.entries(RECORDED_SETTINGS).map(([key, [min, max]]) => [
    key,
    file.int(stored[key], 'settings', min, max),
  ]);
  const rules = file.int(file.manifest.rules ?? 1, 'version of the rules', 1, 2 ** 31);
  if (rules > RULES) file.refuse(`was made under rules ${rules}, and this release knows up to ${RULES}. Update Shoal.`);
  return { ...Object.fromEntries(settings), rules };
}

/** A recording of version 1 does not say what game it is of. */
function checkGame(file: FileReader, { game }: Schema): void {
  if (file.manifest.game === undefined) return;
  const stored = file.record(file.manifest.game, 'game');
  for (const [key, ours] of Object.entries(recordedGame(game))) {
    const theirs = file.text(stored[key], 'game').slice(0, 300);
    if (theirs === ours) continue;
    const detail = `this replay is of a game with "${key}" ${theirs}, and this one has ${ours}.`;
    throw new ShoalError('GAME_MISMATCH', `${detail} Replay it in the game that recorded it.`);
  }
}

export class ReplayFile {
  readonly log: ReplayLog;
  readonly params: unknown;
  /** The version of the game that recorded it. */
  readonly version: number;
  /** The components and fields that its hashes cover: from the name of each today, to its name in the recording. */
  readonly hashed = new Map<string, string>();
  /** Those that the hashes cover and that `renamed` has dropped since. */
  readonly dropped: string[] = [];
  private readonly matcher: Matcher;
  private readonly types = new Map<RecordedType, MatchedType | undefined>();

  constructor(bytes: Uint8Array | ArrayBuffer, schema: Schema) {
    // It is read for as long as it plays, and the caller may reuse the bytes meanwhile.
    this.log = new ReplayLog(ArrayBuffer.isView(bytes) ? new Uint8Array(bytes) : bytes.slice(0));
    const { file, eventTypes } = this.log;
    this.params = readData(file, file.manifest.params);
    const hashed = file.list(file.manifest.hashed, 'list of fields').map((name) => file.text(name, 'list of fields'));
    const names = hashedByKind(hashed);
    this.matcher = new Matcher(file, schema, {
      components: names.components.map(([owner]) => owner),
      resources: names.resources.map(([owner]) => owner),
      events: eventTypes.map(({ name }) => name),
    });
    this.version = this.matcher.renames.from;
    for (const kind of ['components', 'resources'] as const) {
      for (const name of names[kind]) {
        const today = this.matcher.renames.current(kind, ...name);
        if (today) this.hashed.set(textOf(today), textOf(name));
        else this.dropped.push(textOf(name));
      }
    }
    this.log.visitAll({ event: (...event) => this.eventOf(...event) });
    checkGame(file, schema);
  }

  /** A recorded event as the game's log takes it, or nothing if `renamed` has dropped its type. */
  eventOf(
    recorded: RecordedType,
    words: Int32Array,
    lists: (Int32Array | undefined)[],
  ): [AnyEventType, number[]] | undefined {
    if (!this.types.has(recorded)) this.types.set(recorded, this.match(recorded));
    const { type, places } = this.types.get(recorded) ?? {};
    if (!type || !places) return undefined;
    const { kinds, names } = type.list;
    const values = places.map((place, i) =>
      place < 0 ? NaN : new COLUMN_TYPES[kinds[i]](words.buffer as ArrayBuffer, words.byteOffset + 4 * place, 1)[0],
    );
    for (const { field, maxLength } of type.list.lists) {
      if (values[field] > maxLength)
        throw new ShoalError(
          'GAME_MISMATCH',
          `this replay has a longer ${type.name}.${names[field]} than this game allows.`,
        );
      for (const item of lists[places[field]] ?? []) values.push(item >>> 0);
    }
    return [type, values];
  }

  private match({ name, fields }: RecordedType): MatchedType | undefined {
    const type = this.matcher.definition('events', name);
    if (!type) return undefined;
    return {
      type,
      places: this.matcher.fields('events', name, type.list, fields).map((field) => fields.indexOf(field!)),
    };
  }
}

/**
 * A recording lists each component and then its fields, and then the resources' fields. A feature's own arrays pass for
 * components with no fields.
 */
function hashedByKind(hashed: string[]): { components: Name[]; resources: Name[] } {
  const [components, resources]: Name[][] = [[], []];
  for (const text of hashed) {
    const [owner] = components.at(-1) ?? [];
    const dot = text.lastIndexOf('.');
    if (resources.length === 0 && text.startsWith(`${owner}.`))
      components.push([owner!, text.slice(owner!.length + 1)]);
    else if (dot < 0) components.push([text]);
    else resources.push([text.slice(0, dot), text.slice(dot + 1)]);
  }
  return { components, resources };
}
