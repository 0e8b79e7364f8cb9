// The profiler's panel. A few times a second it asks the app to profile one tick; all other ticks run as usual.
// It lives in a shadow root, so that it and the page leave each other's styles alone.
import type { App } from '../browser/app.ts';
import { checkKeys, refuse } from '../core/checks.ts';
import { formatCount } from '../core/errors.ts';
import type { TickProfile } from '../core/threads/timeline.ts';
import { coloursOf, element, formatMs, median, systemRows, threadRows } from './charts.ts';
import { tickCountOf, toChromeTrace } from './chrome-trace.ts';
import { Inspector, INSPECTOR_STYLE } from './inspector.ts';

const INTERVAL_MS = 250;
/** How many profiled ticks a median is taken over. */
const RECENT = 9;

const STYLE = `
:host { display: block; color: #cfeef5; font: 12px/1.5 ui-monospace, Menlo, Consolas, monospace; }
:host(.floating) { position: fixed; z-index: 1000; top: 8px; right: 8px; width: min(380px, 100vw - 40px);
  max-height: calc(100vh - 32px); overflow: auto; padding: 8px 12px; border-radius: 6px; background: #06111fe6; }
summary { cursor: pointer; }
summary, .heading { margin-bottom: 4px; color: #8aa6bd; }
.heading { display: flex; justify-content: space-between; margin-top: 10px; }
.row { display: grid; grid-template-columns: 13ch 1fr 9ch; gap: 8px; align-items: center; }
.thread { margin-bottom: 3px; }
.name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.value { text-align: right; white-space: nowrap; }
.bar, .lane { position: relative; height: 7px; overflow: hidden; border-radius: 2px; background: #ffffff0f; }
.lane { height: 16px; }
.bar i, .lane i { position: absolute; top: 0; bottom: 0; }
.parallel { box-shadow: inset -1px 0 #0008; }
.serial { background-image: repeating-linear-gradient(135deg, #0000 0 2px, #000a 2px 4px); }
.legend { color: #8aa6bd; text-align: right; }
.legend i { display: inline-block; width: 14px; height: 8px; margin: 0 4px 0 12px; background-color: #cfeef5; }
.legend .wait { background: #ffffff1f; }
button { padding: 0; border: 0; background: none; color: #45f0e0; font: inherit; cursor: pointer; }
@media (pointer: coarse) { summary, .heading { line-height: 44px; } }
`;

/** What `addProfiler` takes. */
export interface ProfilerOptions {
  /** An element for the panel to fill. By default it floats in the window's top right corner. */
  parent?: HTMLElement;
  /** An element for the inspector. By default the inspector is at the panel's foot. */
  inspectorParent?: HTMLElement;
}

/** A panel on the page. It also goes when its app is disposed of. */
export interface Profiler {
  /** The tick that the timeline shows, if one has run. */
  readonly latest: TickProfile | undefined;
  /** Shows the next tick that runs. The panel otherwise takes only a few ticks a second. */
  capture(): void;
  dispose(): void;
}

interface Profiled {
  profile(): Promise<TickProfile>;
  /** @internal */
  readonly cleanUps?: (() => void)[];
}

function saveTrace(profile: TickProfile): void {
  const link = document.createElement('a');
  link.href = `data:application/json,${encodeURIComponent(toChromeTrace(profile))}`;
  link.download = `shoal-tick-${tickCountOf(profile)}.trace.json`;
  link.click();
}

/** An element whose children have the panel's styles and none of the page's. */
function styledHost(...children: HTMLElement[]): HTMLElement {
  const host = element('div', 'shoal-profiler');
  // Unlike a style element, this passes a Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE + INSPECTOR_STYLE);
  Object.assign(host.attachShadow({ mode: 'open' }), { adoptedStyleSheets: [sheet] }).append(...children);
  return host;
}

class Panel implements Profiler {
  private readonly hosts: HTMLElement[] = [];
  private readonly summary = element('summary', '', 'Waiting for a tick');
  private readonly details = element('details', '', this.summary) as HTMLDetailsElement;
  private readonly systems = element('div', '');
  private readonly tickLabel = element('span', '');
  private readonly threads = element('div', '');
  private recent: TickProfile[] = [];
  private disposed = false;
  private readonly inspector: Inspector | undefined;

  constructor(
    private readonly app: Profiled,
    { parent, inspectorParent }: ProfilerOptions,
  ) {
    this.inspector = 'link' in app ? new Inspector(app as App, () => this.capture()) : undefined;
    const save = element('button', '', 'Save trace');
    save.title = 'A file for ui.perfetto.dev';
    save.onclick = () => this.latest && saveTrace(this.latest);
    const keys = ['parallel', 'serial', 'wait'].flatMap((kind) => [element('i', kind), kind]);
    const heading = element('div', 'heading', this.tickLabel, save);
    this.details.append(this.systems, heading, this.threads, element('div', 'legend', ...keys));
    this.details.open = true;
    const inspector = this.inspector ? [this.inspector.root] : [];
    const host = styledHost(this.details, ...(inspectorParent ? [] : inspector));
    host.classList.toggle('floating', !parent);
    this.hosts.push((parent ?? document.body).appendChild(host));
    if (inspectorParent) this.hosts.push(inspectorParent.appendChild(styledHost(...inspector)));
  }

  get latest(): TickProfile | undefined {
    return this.recent.at(-1);
  }

  async watch(): Promise<void> {
    while (!this.disposed) {
      if (this.details.open) await this.showNext();
      await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    }
  }

  capture(): void {
    void this.showNext();
  }

  private async showNext(): Promise<void> {
    // A failure is the app's to report.
    const profile = await this.app.profile().catch(() => undefined);
    if (!profile) this.dispose();
    else if (profile !== this.latest) this.show(profile);
  }

  private show(profile: TickProfile): void {
    this.recent = [...this.recent, profile].slice(-RECENT);
    const colours = coloursOf(profile);
    this.summary.textContent = `Median time per system, ${formatMs(median(this.recent.map(({ ms }) => ms)))} in all`;
    this.systems.replaceChildren(...systemRows(this.recent, colours));
    this.tickLabel.textContent = `Tick ${formatCount(tickCountOf(profile))} on each thread, ${formatMs(profile.ms)}`;
    this.threads.replaceChildren(...threadRows(profile, colours));
  }

  dispose(): void {
    this.disposed = true;
    this.inspector?.dispose();
    for (const host of this.hosts) host.remove();
  }
}

/** Shows an app's time per system, one tick on each thread, and an inspector. While it is folded it measures nothing. */
export function addProfiler(app: Profiled, options: ProfilerOptions = {}): Profiler {
  if (typeof app?.profile !== 'function') refuse('the app', 'what "await play(…)" gave', app);
  for (const [key, given] of Object.entries(checkKeys('addProfiler', options, ['parent', 'inspectorParent']))) {
    if (given !== undefined && !(given instanceof HTMLElement)) refuse(`"${key}"`, 'an element', given);
  }
  const panel = new Panel(app, options);
  app.cleanUps?.push(() => panel.dispose());
  void panel.watch();
  return panel;
}
