// What the menus' buttons do. Most send an event, so that in co-op they act for everyone.
import type { App } from 'shoal-engine/browser';
import { Choose, HORDES, Pause, Phase, Proceed, Resize, Restart, Siege } from '../rules/siege.ts';
import { byId, onPress, show, toast } from './dom.ts';
import { save, savedGame } from './saves.ts';
import { affordableHorde } from './sizing.ts';

export class Menus {
  /** What the player, or else the measurement, has chosen. It outlasts a new game. */
  private horde: number | undefined;
  private sizing: Promise<void> | undefined;
  private readonly canSave: boolean;

  constructor(
    private readonly app: App,
    private readonly online: boolean,
  ) {
    this.canSave = !online && isSecureContext;
    document.body.classList.toggle('saves', this.canSave);
    for (const horde of HORDES) {
      const button = byId('hordes').appendChild(document.createElement('button'));
      Object.assign(button, { value: horde, textContent: horde.toLocaleString('en') });
      button.onclick = () => app.send(Resize({ horde: (this.horde = horde) }));
    }
    onPress({
      begin: () => this.begin(),
      nightfall: () => app.send(Proceed({ from: Phase.day })),
      choose: ({ dataset }) => app.send(Choose({ offer: Number(dataset.offer) })),
      pause: () => app.send(Pause({ paused: true })),
      resume: () => app.send(Pause({ paused: false })),
      restart: () => app.send(Restart()),
      save: () => this.save().then((done) => done && toast('Saved.')),
      load: () => this.load(),
    });
    // Nobody wants to come back to a night that has just gone on.
    document.addEventListener('visibilitychange', () => {
      if (!online && app.resource(Siege).phase === Phase.night) app.send(Pause({ paused: true }));
    });
    if (this.canSave)
      void savedGame().then(
        (bytes) => document.body.classList.toggle('saved', bytes !== undefined),
        () => {},
      );
  }

  onScreen(screen: string, previous: string): void {
    if (screen === 'title') this.sizing = this.sizeHorde();
    if (screen === 'day' && previous === 'dawn' && this.canSave) void this.save();
  }

  /** Only the title's crabs can measure the device, so a player who is quicker than that waits a moment. */
  private async begin(): Promise<void> {
    if (this.horde === undefined) {
      toast('Measuring this device…');
      await this.sizing;
    }
    this.app.send(Proceed({ from: Phase.title }));
  }

  private async sizeHorde(): Promise<void> {
    const { app } = this;
    const affordable = this.horde ?? (await affordableHorde(app));
    if (affordable === undefined) return;
    if (this.horde === undefined) show({ suits: `${affordable.toLocaleString('en')} suits this device.` });
    this.horde ??= affordable;
    // In co-op the slowest device decides.
    if (!this.online || this.horde < app.resource(Siege).horde) app.send(Resize({ horde: this.horde }));
  }

  private async save(): Promise<boolean> {
    try {
      await save(this.app);
      document.body.classList.add('saved');
      return true;
    } catch (error) {
      toast(`The game could not be saved. ${(error as Error).message}`);
      return false;
    }
  }

  private async load(): Promise<void> {
    try {
      await this.app.load((await savedGame())!);
    } catch (error) {
      toast(`The saved game could not be opened. ${(error as Error).message}`);
    }
  }
}
