// The parts. Both fill in `Collider`: with the plugin, one that has a radius and also a side is a rounded box that turns.
import { checkKeys, checkNotNegative } from '../../../core/checks.ts';
import { ComponentPart, defineBuiltIn, type Part } from '../../../core/definitions/component.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { ShoalError } from '../../../core/errors.ts';
import { Collider, COMMON_KEYS, type ColliderOptions } from '../collision/components.ts';
import { LEAST_RADIUS } from '../collision/kernels/format.ts';

/** A capsule's size. Its two centres lie `length` apart on the entity's own x axis. */
export type CapsuleOptions = ColliderOptions & { length: number; radius: number };

/** An oriented box's full size, with `width` along the entity's own x axis. */
export type OrientedBoxOptions = ColliderOptions & { width: number; height: number };

const CAPSULE_KEYS = ['length', 'radius', ...COMMON_KEYS];
const BOX_KEYS = ['width', 'height', ...COMMON_KEYS];

/** The tables of the worlds that have the plugin, on this thread. */
export const orientedTables = new WeakSet<Table>();

function colliderSlotIn(table: Table): Slot {
  if (orientedTables.has(table)) return table.slotOf(Collider);
  const advice = 'List it under "plugins" in defineGame, in a 2D game.';
  throw new ShoalError('NOT_LISTED', `capsule and orientedBox need the plugin orientedColliders. ${advice}`);
}

/** Stands for `Collider` in these parts, so that a world without the plugin refuses them. */
const StandIn = defineBuiltIn('Collider', Collider.fields, { slotIn: colliderSlotIn });

function roundedBox(options: ColliderOptions, width: number, height: number, radius: number): Part {
  const values = { ...options, width, height, depth: 0, radius: Math.max(radius, LEAST_RADIUS) };
  return new ComponentPart(StandIn, Collider.list.parse(values));
}

/** A collider with two round ends, which turns with its entity. It needs the plugin `orientedColliders`. */
export function capsule(options: CapsuleOptions): Part {
  const { length, radius, ...rest } = checkKeys('capsule', options, CAPSULE_KEYS);
  return roundedBox(rest, checkNotNegative('capsule.length', length), 0, checkNotNegative('capsule.radius', radius));
}

/** A box collider that turns with its entity. It needs the plugin `orientedColliders`. */
export function orientedBox(options: OrientedBoxOptions): Part {
  const { width, height, ...rest } = checkKeys('orientedBox', options, BOX_KEYS);
  checkNotNegative('orientedBox.width', width);
  return roundedBox(rest, width, checkNotNegative('orientedBox.height', height), 0);
}
