// A row's fields, written by what the table `catalog` says of each component.
//
// A queued spawn is applied in two halves. The lead gives it a row and a mask, in order, and the pool then writes the
// fields of all such rows at once.
import { catalog, commands, entities } from '../../generated/layout';
import { PAGE_LINK, SPAWN_BATCH } from './constants';
import { getInt, setInt } from './rows';

// @inline
function addressOf(position: i32): usize {
  return commands.numbers + ((<usize>position) << 3);
}

/** The real position in the command stream: a page's last number is a link to the next page. */
// @inline
function follow(position: i32): i32 {
  return (position & PAGE_LINK) == PAGE_LINK ? <i32>load<f64>(addressOf(position)) : position;
}

// @inline
function firstField(component: i32): i32 {
  return getInt(catalog.firstFields, component);
}

/** A zero is never written over a zero, so that the system commits no page for a column that stays at that default. */
// @inline
function writeField(field: i32, row: i32, word: i32): void {
  const column = <usize>getInt(catalog.columns, field);
  if (word != 0 || getInt(column, row) != 0) setInt(column, row, word);
}

/**
 * A component's first part writes all its fields. A later part, marked by a complemented index, writes only those
 * given.
 */
// @inline
function writeParts(position: i32, row: i32): void {
  for (let parts = <i32>load<f64>(addressOf(position++)); parts > 0; parts--) {
    position = follow(position);
    const marked = <i32>load<f64>(addressOf(position++));
    const component = marked < 0 ? ~marked : marked;
    for (let field = firstField(component), end = firstField(component + 1); field < end; field++) {
      position = follow(position);
      const value = load<f64>(addressOf(position++));
      if (value == value) {
        writeField(field, row, getInt(catalog.isFloat, field) ? reinterpret<i32>(<f32>value) : <i32>(<i64>value));
      } else if (marked >= 0) {
        writeField(field, row, getInt(catalog.defaults, field));
      }
    }
  }
}

// @inline
function writeDefaults(component: i32, row: i32): void {
  for (let field = firstField(component); field < firstField(component + 1); field++) {
    writeField(field, row, getInt(catalog.defaults, field));
  }
}

export function finishSpawns(item: i32, count: i32, clearsLeftovers: i32): void {
  for (let index = item * SPAWN_BATCH; index < min((item + 1) * SPAWN_BATCH, count); index++) {
    const row = getInt(commands.unwritten, 2 * index + 1);
    const position = getInt(commands.unwritten, 2 * index);
    if (position < 0) {
      writeDefaults(~position, row);
    } else {
      writeParts(position, row);
      if (clearsLeftovers) clearLeftovers(row);
    }
  }
}

/** Zeroes what earlier entities left in the columns of the components that a row lacks. */
export function clearLeftovers(row: i32): void {
  for (let word = 0; word < entities.maskWords; word++) {
    const index = word * entities.rowStride + row;
    const lost = getInt(entities.leftovers, index);
    if (lost == 0) continue;
    setInt(entities.leftovers, index, 0);
    // Bit 0 means "alive".
    for (let bits = lost & ~getInt(entities.masks, index) & (word == 0 ? ~1 : -1); bits != 0; bits &= bits - 1) {
      const component = 32 * word + ctz(bits) - 1;
      for (let field = firstField(component); field < firstField(component + 1); field++) writeField(field, row, 0);
    }
  }
}
