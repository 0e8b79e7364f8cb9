// Parts that make more than components. A prefab is a named list of parts, with prefabs for children. Any list of parts
// comes down to a blueprint: a tree with plain component parts at each node, which is what gets spawned.
import { checkKeys, refuse } from '../../../core/checks.ts';
import { MAX_CAPACITY, type Entity } from '../../../core/entities/handles.ts';
import { writableSlot } from '../../../core/entities/parts.ts';
import type { Table } from '../../../core/entities/table.ts';
import { describe, formatCount, ShoalError } from '../../../core/errors.ts';
import { hashText } from '../../../core/math/random.ts';
import { ComponentPart, isComponent, type Part } from '../../../core/definitions/component.ts';
import { checkName } from '../../../core/definitions/fields.ts';

/** A kind of entity, with its children. Call it to make a part; the overrides merge into its own parts by field. */
export interface Prefab {
  (...overrides: Part[]): Part;
  readonly kind: 'prefab';
  readonly name: string;
}

/** What `definePrefab` takes. */
export interface PrefabOptions {
  /** Its components. Another prefab's part among them brings that prefab's parts and children. */
  parts: readonly Part[];
  /** Its children in order, under their names for `childNamed`: prefabs, or the parts that calling them makes. */
  children?: Readonly<Record<string, Prefab | Part>>;
}

export interface Blueprint {
  readonly parts: ComponentPart[];
  /** What `childOf` named. Only a root has one. */
  parent: Entity | undefined;
  readonly children: Blueprint[];
  /** The `nameKey` of each child. */
  readonly names: number[];
  /** How many entities it makes, itself included. */
  size: number;
}

export function emptyBlueprint(): Blueprint {
  return { parts: [], parent: undefined, children: [], names: [], size: 1 };
}

/** A child's name as a column holds it. Saved games hold these, so the formula is fixed. */
export function nameKey(name: string): number {
  return hashText(name) >>> 0;
}

class ChildOfPart implements Part {
  declare readonly kind: 'part';
  constructor(readonly parent: Entity) {}
}

class PrefabPart implements Part {
  declare readonly kind: 'part';
  /** Cached once this part has been used as a prefab's child. */
  blueprint: Blueprint | undefined;

  constructor(
    readonly name: string,
    readonly parts: readonly Part[],
    readonly children: () => Map<string, PrefabPart>,
    readonly overrides: readonly Part[],
  ) {}
}

function isPrefab(value: unknown): value is Prefab {
  return typeof value === 'function' && (value as Partial<Prefab>).kind === 'prefab';
}

function checkPart(part: unknown): void {
  if (part instanceof ComponentPart || part instanceof PrefabPart || part instanceof ChildOfPart) return;
  const isMaker = isComponent(part) || isPrefab(part);
  const advice = isMaker ? `Call it to make one: ${part.name}().` : 'Call a component to make one.';
  throw new ShoalError('INVALID_ARGUMENT', `expected a part, but got ${describe(part)}. ${advice}`);
}

function childPart(owner: string, name: string, child: unknown): PrefabPart {
  const part = isPrefab(child) ? child() : child;
  return part instanceof PrefabPart ? part : refuse(`the child "${name}" of ${owner}`, 'a prefab', child);
}

/** A part that makes the entity the last child of `parent`, as `addChild` does. */
export function childOf(parent: Entity): Part {
  if (typeof parent !== 'number' || parent >>> 0 !== parent) refuse('the parent in childOf', 'an entity', parent);
  return new ChildOfPart(parent);
}

/**
 * Declares a prefab. Its children are spawned, linked and destroyed with it.
 *
 * ```ts
 * const Turret = definePrefab('Turret', { parts: [Transform()] });
 * const Boss = definePrefab('Boss', { parts: [Transform()], children: { left: Turret(Transform({ x: -40 })) } });
 * ```
 */
export function definePrefab(name: string, options: PrefabOptions): Prefab {
  checkName('a prefab', name);
  const { parts, children = {} } = checkKeys(`the prefab ${name}`, options, ['parts', 'children']);
  if (!Array.isArray(parts)) refuse(`"parts" of ${name}`, 'an array of parts', parts);
  parts.forEach(checkPart);
  if (typeof children !== 'object' || children === null || Array.isArray(children)) {
    refuse(`"children" of ${name}`, 'an object such as { left: Turret }', children);
  }
  // Children are read at the first spawn, so a getter may name a prefab that is declared later.
  for (const [key, { get, value }] of Object.entries(Object.getOwnPropertyDescriptors(children))) {
    if (!get) childPart(name, key, value);
  }
  let read: Map<string, PrefabPart> | undefined;
  const readChildren = (): Map<string, PrefabPart> =>
    (read ??= new Map(Object.entries(children).map(([key, child]) => [key, childPart(name, key, child)])));

  const own = [...parts];
  const makePart = (...overrides: Part[]): Part => {
    overrides.forEach(checkPart);
    return new PrefabPart(name, own, readChildren, overrides);
  };
  return Object.assign(Object.defineProperty(makePart, 'name', { value: name }), { kind: 'prefab' as const });
}

/** A blueprint whose children are not resolved yet. */
interface Draft {
  readonly source: PrefabPart | undefined;
  readonly blueprint: Blueprint;
  readonly children: [name: string, part: PrefabPart][];
}

function draftOf(parts: readonly Part[], source?: PrefabPart): Draft {
  const blueprint = emptyBlueprint();
  const children = new Map<string, PrefabPart>();
  const gather = (part: Part): void => {
    checkPart(part);
    if (part instanceof PrefabPart) {
      part.parts.forEach(gather);
      part.children().forEach((child, name) => children.set(name, child));
      part.overrides.forEach(gather);
    } else if (part instanceof ChildOfPart) blueprint.parent = part.parent;
    else blueprint.parts.push(part as ComponentPart);
  };
  parts.forEach(gather);
  if (source && blueprint.parent !== undefined) throw invalid(source, 'is a child already, so it cannot use childOf.');
  return { source, blueprint, children: [...children] };
}

function invalid(prefab: PrefabPart, detail: string): ShoalError {
  return new ShoalError('INVALID_DEFINITION', `the prefab ${prefab.name} ${detail}`);
}

function append({ blueprint }: Draft, name: string, part: PrefabPart, child: Blueprint): void {
  const key = nameKey(name);
  if (blueprint.names.includes(key)) throw invalid(part, `is named "${name}", which has a sibling's hash. Rename it.`);
  blueprint.names.push(key);
  blueprint.children.push(child);
  blueprint.size += child.size;
  if (blueprint.size > MAX_CAPACITY)
    throw invalid(part, `takes its parent past ${formatCount(MAX_CAPACITY)} entities.`);
}

/** Checks parts and resolves their prefabs, depth first, on a stack of its own since they may nest to any depth. */
function blueprintOf(parts: readonly Part[]): Blueprint {
  const path = [draftOf(parts)];
  let entered: Set<PrefabPart> | undefined;
  for (;;) {
    const draft = path[path.length - 1];
    const next = draft.children[draft.blueprint.children.length];
    if (next === undefined) {
      if (!draft.source) return draft.blueprint;
      draft.source.blueprint = draft.blueprint;
      path.pop();
      continue;
    }
    const [name, part] = next;
    if (part.blueprint) append(draft, name, part, part.blueprint);
    else if (entered?.has(part))
      throw invalid(part, `contains itself, through the child "${name}". Remove that child.`);
    else {
      (entered ??= new Set()).add(part);
      path.push(draftOf([part], part));
    }
  }
}

export function checkedBlueprint(table: Table, parts: readonly Part[]): Blueprint {
  const blueprint = blueprintOf(parts);
  for (const node of nodesOf(blueprint))
    for (const part of node.parts) writableSlot(table, part.component, part.values);
  return blueprint;
}

/** Every node, each before its children and siblings together: the order in which they are spawned. */
export function nodesOf(root: Blueprint): Blueprint[] {
  const nodes = [root];
  for (let i = 0; i < nodes.length; i++) for (const child of nodes[i].children) nodes.push(child);
  return nodes;
}
