import { seal } from '../../src/core/files/file.ts';
import { Bonus } from './fixtures/arena.ts';

/** Plays the arena for some ticks, with input and events that depend only on the tick. */
export function playArena(world, ticks: number) {
  for (let i = 0; i < ticks; i++) {
    const { tick } = world;
    const buttons = tick % 5 < 2 ? 1 : 0;
    world.inputToSlot(0, { sequenceId: tick, moveX: ((tick >> 3) % 3) - 1, aimX: tick >> 2, buttons });
    if (tick % 7 === 0) world.emit(Bonus({ points: tick }));
    world.step();
  }
}

// Files taken apart and put together by the layout in docs/saving.md.
const padded = (bytes: number) => Math.ceil(bytes / 16) * 16;

export function unpack(bytes: Uint8Array) {
  const manifestBytes = new DataView(bytes.buffer).getUint32(20, true);
  const manifest = JSON.parse(Buffer.from(bytes.subarray(32, 32 + manifestBytes)).toString());
  let at = 32 + padded(manifestBytes);
  const sections = manifest.sections.map(([type, length]) => {
    const section = new globalThis[type](bytes.buffer, at, length).slice();
    at += padded(section.byteLength);
    return section;
  });
  return { manifest, sections };
}

/** A copy of a file with a change, and with lengths and a checksum that fit it. */
export function edited(bytes: Uint8Array, change: (manifest, sections) => unknown): Uint8Array {
  const { manifest, sections } = unpack(bytes);
  manifest.sections = null;
  change(manifest, sections);
  manifest.sections ??= sections.map((section) => [section.constructor.name, section.length]);
  const json = Buffer.from(JSON.stringify(manifest));
  const pieces = [bytes.subarray(0, 32), json, ...sections.map((section) => new Uint8Array(section.buffer))];
  const file = new Uint8Array(Buffer.concat(pieces.map((piece) => Buffer.concat([piece], padded(piece.length)))));
  new Uint32Array(file.buffer).set([file.length, json.length], 4);
  seal(file);
  return file;
}

/** A column's section that holds these values. */
export const columnOf = (values: number[]) => Int32Array.of(values.length, 0, ...values);
