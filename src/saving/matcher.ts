// Matches what a file holds with the game that opens it, by name. What the game has gained takes its defaults. What it
// has lost, or changed the type of, would be lost data, so it is refused unless `renamed` or the caller drops it.
import type { FieldList } from '../core/definitions/fields.ts';
import type { FileReader } from '../core/files/file.ts';
import type { Schema } from '../core/schema.ts';
import { Renames, textOf, type Kind, type Name } from './renames.ts';

export type StoredRecord = Record<string, unknown>;

const NOUNS = { components: 'component', resources: 'resource', events: 'event', systems: 'system', plugins: 'plugin' };

export class Matcher {
  readonly renames: Renames;
  /** For each name of the game that has been matched, the name in the file. */
  private readonly sources = new Map<string, Name>();

  /** Only a snapshot has the option `dropUnknown`. */
  constructor(
    readonly file: FileReader,
    private readonly schema: Schema,
    stored: Partial<Record<Kind, readonly string[]>>,
    private readonly dropUnknown?: boolean,
  ) {
    this.renames = new Renames(schema, file, stored);
  }

  /** The game's definition for a name in the file, if it has one. */
  find<K extends Kind>(kind: K, name: string): Schema[K][number] | undefined {
    const today = this.renames.current(kind, name)?.[0];
    return (this.schema[kind] as readonly Schema[K][number][]).find((definition) => definition.name === today);
  }

  /** The same where the file holds data for the name, so that the lack of a definition is a loss. */
  definition<K extends Kind>(
    kind: K,
    name: string,
    what = `the ${NOUNS[kind]} ${name}`,
  ): Schema[K][number] | undefined {
    const found = this.find(kind, name);
    if (found) this.claim(kind, [name]);
    else this.lose(what, kind, [name]);
    return found;
  }

  /** The stored record of each of a definition's fields, in the game's order. A field that it has gained has none. */
  fields(kind: Kind, owner: string, list: FieldList, stored: unknown): (StoredRecord | undefined)[] {
    const what = `fields of ${owner}`;
    const records = new Array<StoredRecord | undefined>(list.names.length).fill(undefined);
    for (const [field, record] of this.file.named(stored, what)) {
      const type = this.file.text(record.kind, what);
      const fits = (index: number): boolean => list.kinds[index] === type;
      const index = this.field(kind, [owner, field], `the ${type} field ${owner}.${field}`, list.names, fits);
      if (index >= 0) records[index] = record;
    }
    return records;
  }

  /** The index among `names` of the field that takes a stored one's values, or −1 if those are dropped. */
  field(kind: Kind, name: Name, what: string, names: readonly string[], fits: (index: number) => boolean): number {
    const today = this.renames.current(kind, ...name);
    const index = today ? names.indexOf(today[1]!) : -1;
    if (index < 0) {
      this.lose(what, kind, name);
    } else if (fits(index)) {
      this.claim(kind, name);
      return index;
    } else if (!this.dropUnknown) {
      const advice = ` Its old values can then be converted in "migrate".${this.dropAdvice}`;
      throw this.renames.refusal(
        `${what}, which this game lacks: its own has another type or size`,
        kind,
        name,
        '',
        advice,
      );
    }
    return -1;
  }

  private lose(what: string, kind: Kind, name: Name): void {
    if (this.dropUnknown || this.renames.current(kind, ...name) === null) return;
    throw this.renames.lacking(what, kind, name, this.dropAdvice);
  }

  private get dropAdvice(): string {
    return this.dropUnknown === undefined ? '' : ' To open it anyway and lose that data, pass { dropUnknown: true }.';
  }

  /** Refuses two names of the file that would become one. */
  private claim(kind: Kind, name: Name): void {
    const today = textOf(this.renames.current(kind, ...name)!);
    const other = this.sources.get(`${kind} ${today}`) ?? name;
    this.sources.set(`${kind} ${today}`, name);
    if (textOf(other) === textOf(name)) return;
    const replaced = other.at(-1) === this.renames.current(kind, ...other)!.at(-1) ? other : name;
    const what = `both ${textOf(other)} and ${textOf(name)}, and "renamed" turns each of them into ${today}`;
    throw this.renames.refusal(what, kind, replaced);
  }
}

/** The records that `Matcher.fields` reads. `rest` gives whatever else a field's record holds. */
export function describeFields(list: FieldList, rest: (index: number) => object = () => ({})): object[] {
  return list.names.map((name, i) => ({ name, kind: list.kinds[i], ...rest(i) }));
}
