// What particles and decals share on the lead. Systems and events fire them at a point, and they are only ever drawn:
// a world without a page drops them, and nothing hashes, saves or sends them.
import { checkFinite, checkNotNegative, refuse } from '../../../core/checks.ts';
import type { ThreadContext } from '../../../core/context.ts';
import type { AnyEventType } from '../../../core/definitions/event.ts';
import { ShoalError } from '../../../core/errors.ts';
import type { FeatureCommand, Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { ON_CLIENTS, type Step } from '../../../core/systems/schedule.ts';
import { checkTint } from './components.ts';
import { hooksOf, type BoundHooks } from './pack-hooks.ts';

/** One firing, as numbers that a command can carry. The last two are the plugin's own. */
export type Firing = Float64Array;
export const [KIND, X, Y, ANGLE, SCALE, TINT, OWN] = [0, 1, 2, 3, 4, 5, 6];
const FIRING_LENGTH = OWN + 2;

interface Kind {
  /** Each such event fires it. */
  readonly on?: AnyEventType;
}

export abstract class Emitter {
  /** Ticks that the world has run unpaused. */
  ticks = 0;
  /** A client runs a tick's predicted systems many times over. */
  isPredicting = false;
  /** For whoever is about to call `add`. */
  readonly draft: Firing = new Float64Array(FIRING_LENGTH);
  private hooks: BoundHooks[] | undefined;

  constructor(
    readonly simulation: Simulation,
    private readonly kinds: readonly Kind[],
    readonly isDrawn: boolean,
  ) {}

  /** `late` is how far into this tick it happens, from 0 to 1. */
  add(firing: Firing, late = 0): void {
    if (!this.isDrawn || this.isPredicting) return;
    for (const { 0: hooks, 1: state } of (this.hooks ??= hooksOf(this.simulation)))
      if (hooks.hides?.(state, firing[X], firing[Y])) return;
    this.write(firing, late);
  }

  /** Adds one with none of the options. Its angle may be NaN, for none. */
  addAt(kind: number, x: number, y: number, angle: number, late = 0): void {
    const { draft } = this;
    draft[KIND] = kind;
    draft[X] = x;
    draft[Y] = y;
    draft[ANGLE] = angle;
    draft[SCALE] = 1;
    draft[TINT] = 0xffffff;
    draft[OWN] = draft[OWN + 1] = 0;
    this.add(draft, late);
  }

  /** Takes the events that the page is about to be given, so each counts once. */
  fireOnEvents(): void {
    this.kinds.forEach(({ on }, kind) => {
      if (!on || !this.isDrawn) return;
      const { columns, cursors, length } = this.simulation.context.events.logOf(on);
      const [x, y, angle] = ['x', 'y', 'angle'].map((name) => columns[on.list.names.indexOf(name)]);
      for (let i = cursors[cursors.length - 1]; i < length; i++) this.addAt(kind, x[i], y[i], angle?.[i] ?? NaN);
    });
  }

  protected abstract write(firing: Firing, late: number): void;
}

/** The steps of an emitter's plugin. Its `own` steps run at the end of a tick, before the clock moves on. */
export function emitterSteps<State extends Emitter>(...own: Step<State>[]): Step<State>[] {
  const predicting = { modes: ['prediction'], whilePaused: true } as const;
  const atEnd = { at: 'end', modes: ON_CLIENTS } as const;
  return [
    { ...predicting, name: 'mute', at: 'start', run: (emitter) => void (emitter.isPredicting = true) },
    { ...predicting, name: 'unmute', at: 'end', run: (emitter) => void (emitter.isPredicting = false) },
    { ...atEnd, name: 'fireOnEvents', whilePaused: true, run: (emitter) => emitter.fireOnEvents() },
    ...own,
    { ...atEnd, name: 'countTick', run: (emitter) => void emitter.ticks++ },
  ];
}

export function checkPlacedEvent(name: string, on: AnyEventType | undefined): AnyEventType | undefined {
  if (on === undefined || (on?.kind === 'event' && ['x', 'y'].every((field) => on.list.names.includes(field))))
    return on;
  return refuse(name, 'an event type with the fields x and y', on);
}

/** Checks what a game fires, on any thread, and gets it to the lead's `Emitter`. */
export class Trigger {
  readonly draft: Firing = new Float64Array(FIRING_LENGTH);
  readonly command: FeatureCommand<Emitter> = {
    apply(emitter, reader) {
      for (let i = 0; i < FIRING_LENGTH; i++) emitter.draft[i] = reader.read();
      emitter.add(emitter.draft);
    },
  };

  /** `noun` is what the plugin calls one of its `names`. */
  constructor(
    private readonly noun: string,
    private readonly names: readonly string[],
  ) {}

  fill(name: string, x: number, y: number, options: { angle?: number; scale?: number; tint?: number }): Firing {
    const { draft, names, noun } = this;
    draft[KIND] = names.indexOf(name);
    if (draft[KIND] < 0)
      throw new ShoalError('NOT_LISTED', `there is no ${noun} "${name}", only: ${names.join(', ')}.`);
    draft[X] = checkFinite('x', x);
    draft[Y] = checkFinite('y', y);
    draft[ANGLE] = options.angle === undefined ? NaN : checkFinite('"angle"', options.angle);
    draft[SCALE] = checkNotNegative('"scale"', options.scale ?? 1);
    draft[TINT] = checkTint('"tint"', options.tint ?? 0xffffff);
    return draft;
  }

  /** Fires the draft. `from` is a World, or a parallel system's Tick. */
  fire(plugin: Plugin & { start?(simulation: never): Emitter }, from: unknown): void {
    const { context, simulation } = (from ?? {}) as { context?: ThreadContext; simulation?: Simulation };
    if (!context) {
      return (simulation ?? refuse('the first argument', 'a world or a tick', from)).get(plugin).add(this.draft);
    }
    // Throws if the game does not list the plugin.
    context.get(plugin);
    context.commands.open(this.command);
    for (let i = 0; i < FIRING_LENGTH; i++) context.commands.write(this.draft[i]);
  }
}
