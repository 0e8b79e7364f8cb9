// A component is a named set of fields, and a function that makes parts. It belongs to no world: each world that
// lists it gives it columns and a mask bit of its own.
import { ShoalError } from '../errors.ts';
import { checkName, FieldList, type Fields, type NoFields, type SomeValues } from './fields.ts';

/** Something to give an entity, for `spawn` and `add`. A part never changes, so it can be used again. */
export interface Part {
  readonly kind: 'part';
}

export class ComponentPart implements Part {
  declare readonly kind: 'part';

  /** `values` is in field order, with NaN for those not given. */
  constructor(
    readonly component: AnyComponent,
    readonly values: number[],
  ) {}
}

export interface ComponentTraits {
  /** Kept by the engine: users may read it, but not add, set or remove it. Says what to do instead. */
  managed?: string;
  /** Its values follow from other components', so the hash leaves them out. */
  derived?: boolean;
  /** Added with it, if the entity lacks them. */
  requires?: readonly AnyComponent[];
  /** The opt-in plugin without which it would do nothing. */
  plugin?: string;
  /** Only for an alias, which no world lists: gives the slot of the component that it stands for, or throws. */
  slotIn?(table: object): object;
}

/** A component of any fields. */
export interface AnyComponent {
  readonly kind: 'component';
  readonly name: string;
  /** @internal Unique on this thread, to find a world's columns without a hash lookup. */
  readonly id: number;
  /** @internal */
  readonly list: FieldList;
  /** @internal */
  readonly traits: ComponentTraits;
}

/** A component. Call it to make a part; fields left out take their defaults. */
export interface Component<F extends Fields = NoFields> extends AnyComponent {
  (values?: SomeValues<F>): Part;
  /** The fields as they were declared. */
  readonly fields: F;
}

let nextId = 0;

export function defineBuiltIn<F extends Fields>(name: string, fields: F, traits: ComponentTraits): Component<F> {
  const list = new FieldList(checkName('a component', name), fields);
  // The key names the function. Redefining its `name` instead would make V8 slow to read any property of it.
  const named = { [name]: (values?: SomeValues<F>): Part => new ComponentPart(component, list.parse(values)) };
  const properties = { kind: 'component' as const, id: nextId++, list, traits, fields };
  const component: Component<F> = Object.assign(named[name], properties);
  return component;
}

/**
 * Declares a component. A number is a float32 field with that default, and no fields makes a tag.
 *
 * ```ts
 * const Health = defineComponent('Health', { points: 100 });
 * ```
 */
export function defineComponent<F extends Fields = NoFields>(name: string, fields: F = {} as F): Component<F> {
  return defineBuiltIn(name, fields, {});
}

/** Defines the components of an opt-in feature, so that a game which lacks it is told what to list. */
export function componentsOf(
  plugin: string,
): <F extends Fields = NoFields>(name: string, fields?: F, traits?: ComponentTraits) => Component<F> {
  return (name, fields = {} as never, traits) => defineBuiltIn(name, fields, { ...traits, plugin });
}

export function missingPlugin(component: AnyComponent): ShoalError {
  const { name, traits } = component;
  return new ShoalError(
    'NOT_LISTED',
    `${name} needs the plugin ${traits.plugin}. List that under "plugins" in defineGame.`,
  );
}

export function isComponent(value: unknown): value is AnyComponent {
  return typeof value === 'function' && (value as Partial<AnyComponent>).kind === 'component';
}
