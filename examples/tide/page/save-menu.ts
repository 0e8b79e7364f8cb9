// When a game alone is saved, and the list from which it is continued.
import type { App } from 'shoal-engine/browser';
import { Heard, Pause, Phase, Siege, Wake } from '../rules/siege.ts';
import { ask, byId, copyOf, onPress, toast } from './dom.ts';
import { bytesOf, forget, keyOf, listSaves, save, type SavedGame, type Slot } from './saves.ts';

const DATE = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

const NIGHT_SAVE_MS = 15_000;
/** A save holds the game up for a moment. With more crabs that would show, so their night is saved only in a pause. */
const MAX_CRABS_TO_SAVE = 120_000;

export class SaveMenu {
  private run = '';
  private saves: SavedGame[] = [];
  /** Autosaves wait for each other, so that an earlier one never overwrites a later one. */
  private saving: Promise<unknown> = Promise.resolve();

  constructor(private readonly app: App) {
    document.body.classList.add('saves');
    onPress({
      save: () => this.save('manual').then((done) => done && toast('Saved.')),
      continue: () => this.load(this.saves[0]),
      retry: () => this.load(this.morning()!),
    });
    // The day's clock may run out at any moment, so each building is saved soon. A whole wall makes one save.
    let timer = 0;
    app.on(Heard.build, () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => this.autosave(), 300);
    });
    document.addEventListener('visibilitychange', () => document.hidden && this.autosave());
    // A page that is reloaded or closed has no time to save.
    setInterval(() => {
      const { phase, isPaused, living } = app.resource(Siege);
      if (phase === Phase.night && !isPaused && !document.hidden && living <= MAX_CRABS_TO_SAVE) void this.autosave();
    }, NIGHT_SAVE_MS);
  }

  onScreen(screen: string, previous: string): void {
    if (screen === 'title') this.run = String(Date.now());
    if (previous !== 'title' && screen !== 'night') void this.autosave();
    if (screen === 'won' || screen === 'lost') {
      const { run } = this;
      void this.saving.then(() => this.forgetNight(run));
    }
    void this.list();
  }

  autosave(): Promise<unknown> {
    return (this.saving = this.saving.then(async () => {
      const { run } = this;
      const { phase } = this.app.resource(Siege);
      if (phase === Phase.night) await this.save('night');
      else if (phase === Phase.day) await this.save('auto');
      else if (phase === Phase.dawn && (await this.save('auto'))) await this.forgetNight(run);
    }));
  }

  /** Once a night is over, “Continue” leads to the morning. */
  private async forgetNight(run: string): Promise<void> {
    await forget(keyOf(run, 'night')).catch(console.warn);
    await this.list();
  }

  private morning(): SavedGame | undefined {
    return this.saves.find(({ run, slot }) => run === this.run && slot === 'auto');
  }

  private async save(slot: Slot): Promise<boolean> {
    try {
      await save(this.app, this.run, slot);
      await this.list();
      return true;
    } catch (error) {
      console.warn(error);
      toast('The game could not be saved. The browser may be out of storage.');
      return false;
    }
  }

  private async load(saved: SavedGame): Promise<void> {
    await this.saving;
    const before = this.run;
    // An earlier save goes on as a run of its own, or its autosaves would overwrite a later day's.
    const isLatest = this.saves.find(({ run, slot }) => run === saved.run && slot !== 'night') === saved;
    this.run = isLatest || saved.slot !== 'manual' ? saved.run : String(Date.now());
    try {
      await this.app.load(await bytesOf(saved));
      if (saved.slot === 'auto') this.app.send(Wake());
      // Nobody wants to be dropped into the middle of a fight.
      if (saved.slot === 'night') this.app.send(Pause({ paused: true }));
    } catch (error) {
      console.warn(error);
      this.run = before;
      toast('That game could not be opened on this device. It is still saved.');
    }
  }

  private async list(): Promise<void> {
    // A browser that forbids storage has no saves, and says so at the first attempt to make one.
    this.saves = await listSaves().catch(() => []);
    document.body.classList.toggle('saved', this.saves.length > 0);
    document.body.classList.toggle('has-morning', this.morning() !== undefined);
    byId('saves').replaceChildren(...this.saves.map((saved) => this.rowOf(saved)));
  }

  private rowOf(saved: SavedGame): HTMLElement {
    const row = copyOf('save-row');
    const [open, remove] = row.querySelectorAll('button');
    open.textContent = saved.time ? `${saved.label} · ${DATE.format(saved.time)}` : saved.label;
    open.onclick = () => this.load(saved);
    remove.onclick = async () => {
      if (!(await ask(`Delete “${open.textContent}” for good?`, 'Delete'))) return;
      await forget(saved.key);
      await this.list();
    };
    return row;
  }
}
