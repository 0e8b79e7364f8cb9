// What loading a snapshot shares with the plugins. src/saving/matcher.ts matches the file's names with the game's.

/** What `load` takes. */
export interface LoadOptions {
  /** Opens a snapshot even if it has components, fields, resources or events that the game has since lost or changed. */
  dropUnknown?: boolean;
}

/** The second half of loading some part of a world. The first has checked everything, so this cannot fail. */
export type Install = () => void;
