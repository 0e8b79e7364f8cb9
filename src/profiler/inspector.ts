// The panel's inspector: the clock, one entity's components, the resources and the counts per component. It asks the
// lead a few times a second, and only while it is open.
import type { App } from '../browser/app.ts';
import { NO_ENTITY, type Entity } from '../core/entities/handles.ts';
import { formatCount } from '../core/errors.ts';
import { ROW_MASK } from '../core/kernels/constants.ts';
import { element } from './charts.ts';
import { Form, type Values } from './form.ts';
import { Marker, MARKER_STYLE } from './marker.ts';

const INTERVAL_MS = 200;
/** A press that moves further than this many pixels is a drag. */
const CLICK_SLACK = 5;

export const INSPECTOR_STYLE = `${MARKER_STYLE}
.inspector { margin-top: 10px; }
.inspector .heading { color: #cfeef5; line-height: inherit; }
.clock { display: flex; gap: 16px; }
.field { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; padding-left: 1ch; color: #8aa6bd; }
.field input { min-width: 0; padding: 0 4px; border: 0; background: #ffffff14; color: #cfeef5; font: inherit; }
.field input:read-only { background: none; }
.problem { position: sticky; top: 0; background: #06111f; color: #ff9b9b; white-space: pre-wrap; }
@media (pointer: coarse) { .clock button, .field input { min-height: 44px; } }
`;

const fold = (title: string, ...children: HTMLElement[]): HTMLDetailsElement =>
  element('details', 'inspector', element('summary', '', title), ...children) as HTMLDetailsElement;

export class Inspector {
  readonly root: HTMLDetailsElement;
  private selected: Entity = NO_ENTITY;
  private readonly pause = element('button', '');
  private readonly title = element('div', 'heading');
  private readonly problem = element('div', 'problem');
  private readonly counts = element('div', '');
  private readonly countsFold = fold('Counts per component', this.counts);
  private readonly components: Form[];
  private readonly resources: Form[];
  private readonly marker: Marker;
  private readonly listeners = new AbortController();

  /** `beforeStep` is called before its button runs a tick. */
  constructor(
    private readonly app: App,
    beforeStep: () => void,
  ) {
    this.marker = new Marker(app);
    const { link } = app;
    const { components, resources } = link.schema;
    this.components = components.map(({ list, traits }, index) => {
      const write = (field: string, value: number | string): void =>
        this.attempt(link.call((lead) => lead.inspector.setComponent(this.selected, index, { [field]: value })));
      return new Form(list, traits.managed ? undefined : write);
    });
    this.resources = resources.map(({ list, arrays }, index) => {
      const form = new Form(list, (field, value) =>
        this.attempt(link.call((lead) => lead.inspector.setResource(index, field, value))),
      );
      for (const [name, { type, length }] of arrays) {
        form.root.append(
          element('div', 'field', element('span', 'name', name), `${type.name} of ${formatCount(length)}`),
        );
      }
      return form;
    });

    const step = element('button', '', 'Step');
    step.onclick = (): void =>
      this.attempt(
        app
          .pause()
          .then(beforeStep)
          .then(() => app.step()),
      );
    this.pause.onclick = (): void => this.attempt(app.paused ? app.resume() : app.pause());
    const roots = (forms: Form[]): HTMLElement[] => forms.map((form) => form.root);
    // The game's own components come last in the schema, and matter most here.
    const firstOwn = link.schema.plugins.flatMap((plugin) => (plugin.isFeature && plugin.components) || []).length;
    const entity = [
      this.title,
      ...roots(this.components.slice(firstOwn)),
      ...roots(this.components.slice(0, firstOwn)),
    ];
    const folds = [fold('Resources', ...roots(this.resources)), this.countsFold];
    this.root = fold(
      'Inspector',
      element('div', 'clock', this.pause, step),
      this.problem,
      ...entity,
      ...folds,
      this.marker.root,
    );
    this.root.ontoggle = (): void => {
      if (!this.root.open) this.select(NO_ENTITY, { x: 0, y: 0 });
      void this.refresh();
    };
    // Typing a value must not also steer the game.
    this.root.onkeydown = (event): void => event.stopPropagation();
    this.pickOnClick(app.pixi.canvas);
    const timer = setInterval(() => void this.refresh(), INTERVAL_MS);
    this.listeners.signal.addEventListener('abort', () => clearInterval(timer));
  }

  private pickOnClick(canvas: HTMLCanvasElement): void {
    const options = { signal: this.listeners.signal, capture: true };
    let pressed = { clientX: NaN, clientY: NaN };
    canvas.addEventListener('pointerdown', (event) => (pressed = event), options);
    const onRelease = ({ clientX, clientY }: PointerEvent): void => {
      const isClick = Math.abs(clientX - pressed.clientX) + Math.abs(clientY - pressed.clientY) <= CLICK_SLACK;
      pressed = { clientX: NaN, clientY: NaN };
      if (!isClick || !this.root.open) return;
      const { left, top } = canvas.getBoundingClientRect();
      const at = { x: clientX - left, y: clientY - top };
      this.attempt(this.app.pick(at.x, at.y).then((entity) => this.select(entity, at)));
    };
    addEventListener('pointerup', onRelease, options);
  }

  private select(entity: Entity, clicked: { x: number; y: number }): void {
    this.selected = entity;
    void this.marker.follow(entity, clicked);
  }

  private attempt(work: Promise<unknown>): void {
    const report = (textContent: string): Promise<void> => (
      Object.assign(this.problem, { textContent }),
      this.refresh()
    );
    work.then(
      () => report(''),
      (error: Error) => report(error.message),
    );
  }

  private async refresh(): Promise<void> {
    const { app, selected } = this;
    if (!this.root.open || app.link.ended) return;
    this.pause.textContent = app.paused ? 'Resume' : 'Pause';
    app.link.schema.resources.forEach((resource, i) => this.resources[i].show(app.resource(resource) as Values));
    // A failure of the world is the app's to report.
    const values = await app.link.call((lead) => lead.inspector.componentsOf(selected)).catch(() => []);
    const name = `Entity ${selected}, row ${selected & ROW_MASK}${values.some(Boolean) ? '' : ', is gone'}`;
    this.title.textContent = selected === NO_ENTITY ? 'Click a sprite to see its components' : name;
    this.components.forEach((form, i) => form.show(values[i]));
    if (this.countsFold.open) this.showCounts(await app.link.call((lead) => lead.inspector.counts()).catch(() => []));
  }

  private showCounts(counts: number[]): void {
    const { components } = this.app.link.schema;
    const line = (count: number, i: number): HTMLElement[] =>
      count > 0 ? [element('div', 'field', element('span', 'name', components[i].name), formatCount(count))] : [];
    this.counts.replaceChildren(...counts.flatMap(line));
  }

  dispose(): void {
    this.listeners.abort();
    this.marker.hide();
  }
}
