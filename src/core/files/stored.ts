// What a feature is given to read its part of a snapshot.
import type { AnyComponent } from '../definitions/component.ts';
import type { FileReader } from './file.ts';
import type { KeptRows } from './kept-rows.ts';

export interface StoredComponents {
  /** Gives a test of whether a row has the component. */
  members(component: AnyComponent): (row: number) => boolean;
  /** Whether any row has the component. */
  isPresent(component: AnyComponent): boolean;
  /** A copy of a column, as words. */
  column(component: AnyComponent, field: string): Int32Array;
}

/** The components that a load is about to leave in the world. */
export interface LoadedComponents extends Pick<StoredComponents, 'members' | 'column'> {
  readonly rowCount: number;
}

export interface StoredWorld {
  readonly file: FileReader;
  /** Each row's entity, or 0. */
  readonly handles: Int32Array;
  readonly rows: KeptRows;
  readonly components: StoredComponents;
}
