// When a game alone is saved, and the list from which it is continued.
import type { App } from 'shoal-engine/browser';
import { Heard, Phase, Siege, Wake } from '../rules/siege.ts';
import { ask, byId, copyOf, onPress, toast } from './dom.ts';
import { bytesOf, forget, listSaves, save, type SavedGame } from './saves.ts';

const DATE = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

export class SaveMenu {
  private run = '';
  private saves: SavedGame[] = [];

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
  }

  onScreen(screen: string, previous: string): void {
    if (screen === 'title') this.run = String(Date.now());
    if (previous !== 'title') this.autosave();
    void this.list();
  }

  autosave(): void {
    const { phase } = this.app.resource(Siege);
    if (phase === Phase.dawn || phase === Phase.day) void this.save('auto');
  }

  private morning(): SavedGame | undefined {
    return this.saves.find(({ run, isAuto }) => run === this.run && isAuto);
  }

  private async save(slot: 'auto' | 'manual'): Promise<boolean> {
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
    const before = this.run;
    // An earlier save goes on as a run of its own, or its autosaves would overwrite a later day's.
    const isLatest = this.saves.find(({ run }) => run === saved.run) === saved;
    this.run = isLatest || saved.isAuto ? saved.run : String(Date.now());
    try {
      await this.app.load(await bytesOf(saved));
      if (saved.isAuto) this.app.send(Wake());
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
      await forget(saved);
      await this.list();
    };
    return row;
  }
}
