// The pane of settings and buttons. It holds no state of its own: it reports what was asked for, and shows what is so.
import { Pane } from 'tweakpane';
import { scenes } from '../scenes/index.ts';
import { formatCount, queryOf, type Settings } from './settings.ts';

export interface Actions {
  /** Gets the changed setting as an address would hold it, not yet checked. */
  change(query: URLSearchParams): void;
  togglePause(): void;
  step(): void;
  stopOrRestart(): void;
  resetView(): void;
  toggleSearch(): void;
  showLimit(): void;
  exportJson(): void;
  exportCsv(): void;
  exportTrace(): void;
}

export interface ControlState {
  settings: Settings;
  mode: 'starting' | 'running' | 'paused' | 'searching' | 'stopped';
  hasSearched: boolean;
}

/** Returns a function that brings the pane up to date. */
export function addControls(container: HTMLElement, actions: Actions): (state: ControlState) => void {
  const pane = new Pane({ container });
  const values = { scene: 'swarm', entities: '', threads: '', seed: '', draw: true, debug: false };
  let isShowing = false;

  const [world, run, view, measure] = ['World', 'Run', 'View', 'Measure'].map((title) => pane.addFolder({ title }));
  const bind = (folder: typeof world, name: keyof Settings, label: string, options = {}): { disabled: boolean } => {
    const binding = folder.addBinding(values, name, { label, ...options });
    binding.element.querySelector('input, select')!.ariaLabel = label;
    return binding.on('change', ({ value }) => isShowing || actions.change(queryOf({ [name]: value })));
  };
  const button = (
    folder: typeof world,
    title: string,
    action: Exclude<keyof Actions, 'change'>,
  ): { title: string; disabled: boolean } => folder.addButton({ title }).on('click', () => actions[action]());

  // Without this, tweakpane takes text such as "100000" for a colour.
  const text = { view: 'text' };
  const fields = [
    bind(world, 'scene', 'scene', { options: Object.keys(scenes).map((name) => ({ text: name, value: name })) }),
    bind(world, 'entities', 'entities', text),
    bind(world, 'threads', 'threads', text),
    bind(world, 'seed', 'seed', text),
    bind(view, 'draw', 'drawing'),
    bind(view, 'debug', 'colliders'),
  ];
  const pause = button(run, 'Pause', 'togglePause');
  const step = button(run, 'Step one tick', 'step');
  const restart = button(run, 'Restart', 'stopOrRestart');
  const resetView = button(view, 'Show it all', 'resetView');
  const search = button(measure, 'Find my limit', 'toggleSearch');
  const limit = button(measure, 'Show the last search', 'showLimit');
  button(measure, 'Export JSON', 'exportJson');
  button(measure, 'Export CSV', 'exportCsv');
  const trace = button(measure, 'Export a tick for Perfetto', 'exportTrace');

  return ({ settings, mode, hasSearched }) => {
    const { entities, threads, seed } = settings;
    Object.assign(values, settings, { entities: formatCount(entities), threads: String(threads), seed: String(seed) });
    isShowing = true;
    pane.refresh();
    isShowing = false;
    pause.title = mode === 'paused' ? 'Resume' : 'Pause';
    restart.title = mode === 'starting' ? 'Stop building' : 'Restart';
    limit.disabled = !hasSearched;
    search.title = mode === 'searching' ? 'Stop the search' : 'Find my limit';
    for (const control of [...fields, restart]) control.disabled = mode === 'searching';
    for (const control of [pause, step, resetView, trace]) control.disabled = mode !== 'running' && mode !== 'paused';
  };
}
