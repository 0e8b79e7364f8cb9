// The corners that wait for their turn, in buckets by distance (Dial's queue). A bucket is so narrow that its corners
// cannot improve each other, so their order does not matter. Each bucket is a doubly linked list whose head is a node
// after the corners' own. Node 0 ends every list and takes the writes that would otherwise need a branch.
import { setFloat } from '../../../core/kernels/rows';
import { distanceOf, Field } from './field';
import { BLOCKED, BUCKETS } from './format';

@unmanaged
export class Link {
  next: i32;
  previous: i32;
}

// @inline
export function linkAt(links: usize, node: i32): Link {
  return changetype<Link>(links + ((<usize>node) << 3));
}

// @inline
export function headOf(field: Field, bucket: i32): i32 {
  return field.firstHead + (bucket & (BUCKETS - 1));
}

// @inline
export function unlink(links: usize, link: Link): void {
  const next = link.next;
  const previous = link.previous;
  linkAt(links, previous).next = next;
  linkAt(links, next).previous = previous;
}

/** Gives a corner a distance that is lower than the one it has, unless its toll eats up the gain. */
// @inline
export function improve(field: Field, corner: i32, distance: f32): void {
  const toll = <i32>load<u8>(field.tolls + <usize>corner);
  if (toll != 0) distance += toll == BLOCKED ? Infinity : <f32>toll * min(field.tileWidth, field.tileHeight);
  if (toll == 0 || distance < distanceOf(field, corner)) {
    setFloat(field.distances, corner, distance);
    const links = field.links;
    const link = linkAt(links, corner);
    field.queued += <i32>(link.previous == 0);
    unlink(links, link);
    // One that is beyond the ring gets its turn early, and another if it is improved after that.
    const ahead = <u32>(<i32>(distance * field.bucketsPerUnit) - field.bucket);
    const head = headOf(field, field.bucket + (<i32>ahead < 0 ? 0 : <i32>min<u32>(ahead, BUCKETS - 1)));
    const next = linkAt(links, head).next;
    link.next = next;
    link.previous = head;
    linkAt(links, next).previous = corner;
    linkAt(links, head).next = corner;
  }
}
