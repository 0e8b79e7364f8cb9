// Follows the names in a file through each version of the game above the file's own. The lines of one version apply
// at once, so a version can swap two names.
import { ShoalError } from '../core/errors.ts';
import type { FileReader } from '../core/files/file.ts';
import type { Schema } from '../core/schema.ts';
import { changesSince, MAX_VERSION, type RenamedLines } from '../core/versions.ts';

const KINDS = ['components', 'resources', 'events', 'systems', 'plugins'] as const;
export type Kind = (typeof KINDS)[number];

/** A definition, or one of its fields. */
export type Name = readonly [owner: string, field?: string];

export const textOf = (name: Name): string => name.join('.');

/** The version of the game that wrote a file. The files of releases 0.1 and 0.2 state none. */
export function gameVersionOf(file: FileReader): number {
  return file.int(file.manifest.gameVersion ?? 1, "game's version", 1, MAX_VERSION);
}

export class Renames {
  /** The file's version. */
  readonly from: number;
  private readonly changes: [version: number, lines: RenamedLines][];

  /** `stored` has the file's names of each kind, as far as it lists them. */
  constructor(
    private readonly schema: Schema,
    private readonly file: FileReader,
    private readonly stored: Partial<Record<Kind, readonly string[]>>,
  ) {
    const { version, renamed } = schema.game;
    this.from = gameVersionOf(file);
    this.changes = changesSince(this.from, renamed);
    if (this.from <= version) return;
    const detail = `this ${file.kind.noun} is of version ${this.from} of the game, and this is version ${version}.`;
    throw new ShoalError('GAME_MISMATCH', `${detail} Update the game.`);
  }

  /** What the game calls it today, or null if a version has dropped it. */
  current(kind: Kind, ...name: Name): Name | null {
    return this.history(kind, name).at(-1) as Name | null;
  }

  /** The name in the file, and then after each version that has lines. It ends at a null. */
  history(kind: Kind, name: Name): (Name | null)[] {
    const history: (Name | null)[] = [name];
    for (const [version, lines] of this.changes) {
      const [owner, field] = history.at(-1)!;
      const newOwner = lines.get(owner);
      if (newOwner !== undefined && this.isForOtherKind(kind, owner, newOwner)) history.push(history.at(-1)!);
      else if (newOwner === null) history.push(null);
      else if (field === undefined) history.push([newOwner ?? owner]);
      else history.push(renamedField(version, lines, owner, field, newOwner ?? owner));
      if (history.at(-1) === null) break;
    }
    return history;
  }

  /** A component and a resource, say, may share a name. A line for one of them leaves the other alone. */
  private isForOtherKind(kind: Kind, before: string, after: string | null): boolean {
    const has = (each: Kind, name: string): boolean => this.schema[each].some((defined) => defined.name === name);
    if (!has(kind, before) || (after !== null && has(kind, after))) return false;
    return KINDS.some((other) => this.stored[other]?.includes(before) && !has(other, before));
  }

  /** Refuses something that the file has and the game lacks, and says which line would mend that. */
  lacking(what: string, kind: Kind, name: Name, otherAdvice = ''): ShoalError {
    const today = this.current(kind, ...name)!;
    const renaming = kind === 'plugins' ? '' : `'${name.length > 1 ? `${today[0]}.` : ''}<new name>'`;
    const note = textOf(today) === textOf(name) ? '' : ` (renamed ${textOf(today)})`;
    return this.refusal(`${what}${note}, which this game lacks`, kind, name, renaming, otherAdvice);
  }

  /** `renaming` is the line's value if the thing has a new name. Without it, the thing can only be dropped. */
  refusal(what: string, kind: Kind, name: Name, renaming = '', otherAdvice = ''): ShoalError {
    const { version } = this.schema.game;
    const history = this.history(kind, name);
    const key = `'${textOf(history.at(this.changes.at(-1)?.[0] === version ? -2 : -1)!).slice(0, 200)}'`;
    const block = this.from === version ? version + 1 : version;
    const add = block === version ? 'add' : `set "version" to ${block}, and add`;
    const lines = `${renaming && `${key}: ${renaming} if it has a new name, or `}${key}: null to drop it`;
    return new ShoalError(
      'GAME_MISMATCH',
      `this ${this.file.kind.noun} has ${what.slice(0, 400)}. In defineGame, ${add} a line under ` +
        `renamed: { ${block}: { … } }: ${lines}.${otherAdvice}`,
    );
  }
}

function renamedField(
  version: number,
  lines: RenamedLines,
  owner: string,
  field: string,
  newOwner: string,
): Name | null {
  const after = lines.get(`${owner}.${field}`);
  if (after === undefined) return [newOwner, field];
  if (after === null) return null;
  if (after.startsWith(`${newOwner}.`)) return [newOwner, after.slice(newOwner.length + 1)];
  throw new ShoalError(
    'INVALID_DEFINITION',
    `renamed[${version}] turns ${owner}.${field} into ${after}, which is not a field of ${newOwner}. If ${owner} has a ` +
      'new name, add a line for that. To move a field elsewhere, drop it with null and copy its values in "migrate".',
  );
}
