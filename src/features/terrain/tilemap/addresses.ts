// The addresses of a level's pictures. A loaded level has whole URLs. What is stored or sent has relative ones, so that
// a save still works when the game moves, and so that a client learns nothing about its server's disk.
import type { Tileset } from './level.ts';

/** A `Level`, or the `Art` that is made from one. */
export interface PictureOwner {
  tilesets: readonly Tileset[];
  layers: readonly object[];
  /** Whether its relative addresses were files on a disk, so that they do not count from a page. */
  isOnDisk?: boolean;
}

export function addressesIn(owner: PictureOwner): string[] {
  const addresses: string[] = [];
  withAddresses(owner, (address) => (addresses.push(address), address));
  return addresses;
}

function withAddresses<T extends PictureOwner>(owner: T, change: (address: string) => string): T {
  const changed = <U extends { image?: unknown }>(item: U): U =>
    typeof item?.image === 'string' ? { ...item, image: change(item.image) } : item;
  const tilesets = owner.tilesets.map((tileset) => ({
    ...changed(tileset),
    tiles: Object.fromEntries(Object.entries(tileset?.tiles ?? {}).map(([id, tile]) => [id, changed(tile)])),
  }));
  return { ...owner, tilesets, layers: owner.layers.map(changed) };
}

/** A copy whose pictures count from the folder of `base`. Those on other hosts stay as they are. */
export function relativeTo<T extends PictureOwner>(owner: T, base: string): T {
  const folders = base
    .replace(/[?#].*/, '')
    .split('/')
    .slice(0, -1);
  return withAddresses(marked(owner), (address) => {
    const names = address.split('/');
    const shared = sharedFolders([names, [...folders, '']]);
    // The first three are the scheme, nothing, and the host.
    if (shared < 3) return address;
    const path = '../'.repeat(folders.length - shared) + names.slice(shared).join('/');
    return /^[^/]*:/.test(path) ? `./${path}` : path;
  });
}

/** A copy whose files count from the last folder that they share. A client needs no more to find its own. */
export function withoutFolders<T extends PictureOwner>(owner: T): T {
  const isFile = (address: string): boolean =>
    address.startsWith('file:') || (owner.isOnDisk === true && !/^(\/|[^/]*:)/.test(address));
  const files = addressesIn(owner).filter(isFile);
  const first = Math.max(sharedFolders(files.map((file) => file.split('/'))) - 1, 0);
  const cut = (file: string): string => file.split('/').slice(first).join('/');
  return withAddresses(marked(owner), (address) =>
    isFile(address) ? cut(address).replace(/^(file:)?\/*/, '') : address,
  );
}

function marked<T extends PictureOwner>(owner: T): T {
  return addressesIn(owner).some((address) => address.startsWith('file:')) ? { ...owner, isOnDisk: true } : owner;
}

/** How many names all the paths start with, apart from their last. */
function sharedFolders(paths: readonly string[][]): number {
  let count = 0;
  while (paths[0] && paths.every((path) => count < path.length - 1 && path[count] === paths[0][count])) count++;
  return count;
}

/** `params` with each level in it replaced. What holds no level is not copied. */
export function mapLevels(params: unknown, change: (level: PictureOwner) => PictureOwner): unknown {
  const seen = new Map<object, unknown>();
  const visit = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if (!seen.has(value)) seen.set(value, value).set(value, convert(value));
    return seen.get(value);
  };
  const convert = (value: object): unknown => {
    const { tilesets, layers } = value as PictureOwner;
    if (Array.isArray(tilesets) && Array.isArray(layers) && 'renderOrder' in value) return change(value as never);
    const isCollection = value instanceof Map || value instanceof Set || Array.isArray(value);
    const before: unknown[] = isCollection ? [...value.values()] : Object.values(value);
    const after = before.map(visit);
    if (after.every((item, i) => Object.is(item, before[i]))) return value;
    if (value instanceof Map) return new Map([...value.keys()].map((key, i) => [key, after[i]]));
    if (isCollection) return value instanceof Set ? new Set(after) : after;
    return Object.fromEntries(Object.keys(value).map((key, i) => [key, after[i]]));
  };
  return visit(params);
}
