// Scripts: timelines that entities run. A script is a component that holds an entity's progress, and a system that
// moves the progress on. So a script is saved, hashed and replayed like any other rule of a game.
import { checkKeys, refuse } from '../../../core/checks.ts';
import { componentsOf, type AnyComponent, type Component } from '../../../core/definitions/component.ts';
import { checkName, type Columns } from '../../../core/definitions/fields.ts';
import { NO_ENTITY, type Entity, type Row } from '../../../core/entities/handles.ts';
import type { LoadedComponents } from '../../../core/files/stored.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { System } from '../../../core/systems/system.ts';
import { definePlugin } from '../../../world/plugins.ts';
import { defineSerialSystem, defineSystem } from '../../../world/systems.ts';
import type { ComponentMap, ParallelSystemOptions, SystemColumns, SystemOptions } from '../../../world/systems.ts';
import type { Tick } from '../../../world/tick.ts';
import type { World } from '../../../world/world.ts';
import { Interpreter, type Host } from './interpreter.ts';
import { labelId, labelsOf, Program, type Sections } from './program.ts';
import { progressFields, type ScriptProgress } from './progress.ts';
import { stepMakers, type Callback, type ScriptSteps, type StepMakers } from './steps.ts';

/** A script with any labels. */
export interface AnyScript extends AnyComponent {
  /** The system that runs it, for `before` and `after`. */
  readonly system: System;
  /** @internal */
  readonly plugin: Plugin;
}

/** A script is a component. Give it to an entity to start it, with `{ step: label }` to start at a label. */
export interface Script<Label extends string = never> extends AnyScript, Component<ScriptProgress<Label>> {
  /** The number that the field `label` holds for a label. */
  label(name: Label): number;
}

type NoComponents = Record<never, never>;

/** Gives one list of steps, or a list for each label. After a label's last step come those of the next label. */
type StepsOf<Args extends unknown[], Writes, Label extends string> = (
  makers: StepMakers<Args, Writes>,
) => ScriptSteps | { [K in Label]: ScriptSteps<NoInfer<Label>> };

/** What `defineScript` takes: a parallel system's options, with `steps` in place of `run`. */
export interface ScriptOptions<Reads, Writes, Lookup, Label extends string> extends Omit<
  ParallelSystemOptions<Reads, Writes, Lookup>,
  'run'
> {
  steps: StepsOf<[row: Row, columns: SystemColumns<Reads & Lookup, Writes>, tick: Tick], Writes, Label>;
}

/** What `defineSerialScript` takes. */
export interface SerialScriptOptions<Writes, Label extends string> extends SystemOptions {
  /** The components that its tweens change. */
  writes?: Writes;
  steps: StepsOf<[entity: Entity, world: World], Writes, Label>;
}

interface Declaration {
  name: string;
  reads?: ComponentMap;
  writes?: ComponentMap;
  steps(makers: never): unknown;
}

/** The name under which a script's system gets the progress. */
const PROGRESS = 'script progress';

/** Declares a script that runs on every thread. List it with `plugins: [scripts(…)]`. */
export function defineScript<
  Reads extends ComponentMap = NoComponents,
  Writes extends ComponentMap = NoComponents,
  Lookup extends ComponentMap = NoComponents,
  Label extends string = never,
>(options: ScriptOptions<Reads, Writes, Lookup, Label>): Script<Label> {
  const { steps, ...declared } = checkScript('defineScript', options);
  const script: Script<Label> = createScript<Tick, Label>(
    { ...declared, steps },
    {
      adapt: (callback) => callback,
      host: { finish: (row, tick) => tick.commands.remove(tick.entityAt(row as Row), script) },
      createSystem: (component, interpreterFor) =>
        defineSystem<ComponentMap, ComponentMap, ComponentMap>({
          ...declared,
          writes: { ...options.writes, [PROGRESS]: component },
          run(rows, columns, tick) {
            const interpreter = interpreterFor(tick.dt);
            interpreter.bind(columns[PROGRESS] as never, columns, tick);
            interpreter.run(rows, tick.number);
          },
        }),
    },
  );
  return script;
}

/** Declares a script that runs on the world's own thread, with the whole World: for a few entities, such as a director. */
export function defineSerialScript<Writes extends ComponentMap = NoComponents, Label extends string = never>(
  options: SerialScriptOptions<Writes, Label>,
): Script<Label> {
  const { steps, writes = {}, ...declared } = checkScript('defineSerialScript', options);
  const written = Object.entries<AnyComponent>(writes);
  let entity = NO_ENTITY;
  const isGone = (_row: number, world: World): boolean =>
    !world.has(entity, script) || written.some(([, component]) => !world.has(entity, component));
  const script: Script<Label> = createScript<World, Label>(
    { ...declared, writes, steps },
    {
      adapt: (callback: (entity: Entity, world: World, extra: number) => unknown) => (_row, _columns, world, extra) =>
        callback(entity, world, extra),
      host: { finish: (_row, world) => world.remove(entity, script), isGone },
      createSystem: (component, interpreterFor) =>
        defineSerialSystem({
          ...declared,
          run(world) {
            // Handles, since a step can destroy an entity that comes later.
            const entities = Array.from(world.query({ all: [component] }), (row) => world.entityAt(row));
            if (entities.length === 0) return;
            const columns = written.map(([alias, each]) => [alias, world.columns(each as Component)]);
            const interpreter = interpreterFor(world.dt);
            interpreter.bind(world.columns(component) as Columns<ScriptProgress>, Object.fromEntries(columns), world);
            for (entity of entities)
              if (!isGone(0, world)) interpreter.run(Uint32Array.of(world.rowOf(entity)), world.tick);
          },
        }),
    },
  );
  return script;
}

/** Makes the plugin that runs these scripts, in this order unless their `before` and `after` ask for another. */
export function scripts(...list: readonly AnyScript[]): Plugin {
  for (const script of list)
    if (!script?.plugin) refuse('each argument of scripts', 'what defineScript returns', script);
  if (list.length === 1) return list[0].plugin;
  return definePlugin({
    name: pluginName(...list.map(({ name }) => name)),
    requires: list.map(({ plugin }) => plugin),
  });
}

const pluginName = (...names: string[]): string => `scripts(${names.join(', ')})`;

function checkScript<Options extends Declaration>(caller: string, options: Options): Options {
  // The system checks the other keys.
  checkKeys(
    caller,
    options,
    Object.keys({ ...options, steps: true }).filter((key) => key !== 'run'),
  );
  checkName('a script', options.name);
  return typeof options.steps === 'function'
    ? options
    : refuse(`"steps" of ${options.name}`, 'a function', options.steps);
}

interface Kind<Context, Label extends string> {
  adapt(callback: never): Callback;
  host: Host<Context>;
  createSystem(
    component: Component<ScriptProgress<Label>>,
    interpreterFor: (dt: number) => Interpreter<Context>,
  ): System;
}

function createScript<Context, Label extends string>(
  { name, reads, writes = {}, steps }: Declaration,
  { adapt, host, createSystem }: Kind<Context, Label>,
): Script<Label> {
  // The steps are made when they are first needed, so that they can name scripts that are declared later.
  let sections: Sections | undefined;
  const sectionsOf = (): Sections => (sections ??= steps(stepMakers(adapt) as never) as Sections);
  const interpreters = new Map<number, Interpreter<Context>>();
  function interpreterFor(dt: number): Interpreter<Context> {
    if (!interpreters.has(dt))
      interpreters.set(dt, new Interpreter(name, new Program(name, sectionsOf(), writes, dt), host, dt));
    return interpreters.get(dt)!;
  }
  function label(given: Label): number {
    const labels = labelsOf(sectionsOf());
    return labels.includes(given)
      ? labelId(given)
      : refuse(`a label of ${name}`, `one of: ${labels.join(', ') || 'none'}`, given);
  }

  // An entity that lacked a component of its script would never move on.
  const requires = Object.values({ ...reads, ...writes }).filter((each) => each?.traits && !each.traits.managed);
  const component = componentsOf(pluginName(name))(name, progressFields(label, Object.keys(writes).length > 0), {
    requires,
  });
  const system = createSystem(component, interpreterFor);
  const plugin = definePlugin({
    name: pluginName(name),
    components: [component, ...requires],
    systems: [system],
    setup: (world) => void interpreterFor(world.dt),
  });
  function checkLoaded({ rowCount, members, column }: LoadedComponents, dt: number): void {
    const [interpreter, isRunning] = [interpreterFor(dt), members(component)];
    const [step, left, passed] = ['step', 'left', 'label'].map((field) => column(component, field));
    for (let row = 0; row < rowCount; row++)
      if (isRunning(row)) interpreter.checkProgress(step[row], left[row], passed[row]);
  }
  return Object.assign(component, { system, label, plugin: { ...plugin, checkLoaded } });
}
