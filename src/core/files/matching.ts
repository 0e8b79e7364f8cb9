// Matching what a file holds with the game that opens it, by name. What the game has gained takes its defaults. What
// it has lost, or changed the type of, would be lost data, so it is refused unless the caller agrees to drop it.
import type { FieldList } from '../definitions/fields.ts';
import { ShoalError } from '../errors.ts';
import type { FileReader } from './file.ts';

/** What `load` takes. */
export interface LoadOptions {
  /** Opens a snapshot even if it has components, fields, resources or events that the game has since lost or changed. */
  dropUnknown?: boolean;
}

/** The second half of loading some part of a world. The first has checked everything, so this cannot fail. */
export type Install = () => void;

export class Matcher {
  constructor(
    readonly file: FileReader,
    private readonly dropUnknown: boolean,
  ) {}

  unknown(what: string): void {
    if (this.dropUnknown) return;
    throw new ShoalError(
      'GAME_MISMATCH',
      `this snapshot has ${what.slice(0, 200)}, which this game lacks. Load it into the game that saved it, ` +
        'or pass { dropUnknown: true } to leave that out.',
    );
  }

  /** The stored record of each of a definition's fields, in the game's order. One that it has gained has none. */
  fields(list: FieldList, stored: unknown): (Record<string, unknown> | undefined)[] {
    const what = `fields of ${list.owner}`;
    const fields = this.file.named(stored, what);
    for (const [name, field] of fields) {
      const kind = this.file.text(field.kind, what);
      if (kind === list.kinds[list.names.indexOf(name)]) continue;
      this.unknown(`the ${kind} field ${list.owner}.${name}`);
      fields.delete(name);
    }
    return list.names.map((name) => fields.get(name));
  }
}

/** The records that `Matcher.fields` reads. `rest` gives whatever else a field's record holds. */
export function describeFields(list: FieldList, rest: (index: number) => object = () => ({})): object[] {
  return list.names.map((name, i) => ({ name, kind: list.kinds[i], ...rest(i) }));
}
