// What the menus' buttons do. Most send an event, so that in co-op they act for everyone.
import type { App } from 'shoal-engine/browser';
import { NIGHTS } from '../rules/tides.ts';
import { Choose, HORDES, Pause, Phase, Proceed, Restart, roomIn, Siege } from '../rules/siege.ts';
import { ask, byId, onPress, show, toast } from './dom.ts';
import { keepIfBest, recall, remember } from './preferences.ts';
import { SaveMenu } from './save-menu.ts';
import { affordableHorde, askForHorde, keepPace, showBackdrop } from './sizing.ts';

export class Menus {
  private sizing: Promise<void> | undefined;
  /** Whether the player waits for the measurement, to start. The page must not reload for more room then. */
  private isStarting = false;
  private saves: SaveMenu | undefined;
  /** The dawn's card that is marked. A second press takes it, so that none is taken unread. */
  private offer: number | undefined;

  constructor(private readonly app: App) {
    void keepPace(app);
    const goAlone = (): void => {
      if (this.online || !isSecureContext) return;
      this.saves = new SaveMenu(app);
      this.saves.onScreen('title', 'title');
    };
    if (app.connection) app.connection.onChange(goAlone);
    else goAlone();
    byId('hordes').replaceChildren(...HORDES.map((horde) => this.hordeButton(horde)));
    this.showTiming(recall('showsTiming') ?? false);
    onPress({
      begin: () => this.begin(),
      nightfall: async () => {
        await this.saves?.autosave();
        app.send(Proceed({ from: Phase.day }));
      },
      mark: ({ dataset }) => this.mark(Number(dataset.offer)),
      choose: () => app.send(Choose({ offer: this.offer })),
      pause: () => app.send(Pause({ paused: true })),
      resume: () => app.send(Pause({ paused: false })),
      giveUp: () => this.giveUp(),
      restart: () => app.send(Restart()),
      timing: () => this.showTiming(!recall('showsTiming')),
    });
    // Nobody wants to come back to a night that has just gone on.
    document.addEventListener('visibilitychange', () => {
      const { phase } = app.resource(Siege);
      if (!this.online && (phase === Phase.day || phase === Phase.night)) app.send(Pause({ paused: true }));
    });
  }

  private get online(): boolean {
    return (this.app.connection?.state ?? 'alone') !== 'alone';
  }

  onScreen(screen: string, previous: string): void {
    const { night, slain, horde } = this.app.resource(Siege);
    if (screen === 'title') this.sizing = this.sizeHorde();
    if (screen === 'dawn') this.mark(undefined);
    if (['dawn', 'won', 'lost'].includes(screen))
      keepIfBest({ nights: screen === 'won' ? NIGHTS.length : night, slain, horde });
    const best = recall('best');
    const [crabs, nights] = [best?.slain.toLocaleString('en'), `${best?.nights} of ${NIGHTS.length}`];
    show({ best: best ? `Your best: ${nights} nights, and ${crabs} crabs slain.` : '' });
    this.saves?.onScreen(screen, previous);
  }

  private hordeButton(horde: number): HTMLElement {
    const button = Object.assign(document.createElement('button'), {
      value: horde,
      textContent: horde.toLocaleString('en'),
    });
    button.onclick = () => {
      remember('horde', horde);
      askForHorde(this.app, horde);
    };
    return button;
  }

  private showTiming(isShown: boolean): void {
    remember('showsTiming', isShown);
    byId('timing').hidden = !isShown;
    byId('show-timing').ariaPressed = String(isShown);
  }

  private mark(offer: number | undefined): void {
    this.offer = offer;
    const cards = [...document.querySelectorAll<HTMLElement>('[data-offer]')];
    cards.forEach((card, i) => (card.ariaPressed = String(i === offer)));
    const take = byId<HTMLButtonElement>('take');
    take.disabled = offer === undefined;
    take.textContent =
      offer === undefined ? 'Choose a card' : `Take ${cards[offer].querySelector('strong')!.textContent}`;
    take.focus();
  }

  private async giveUp(): Promise<void> {
    const question = this.online
      ? 'Vote to end this siege? It ends only when every keeper has voted.'
      : 'Leave this game? Your saved games are kept.';
    if (await ask(question, 'Start again')) this.app.send(Restart());
  }

  /** Only the title's crabs can measure the device, so a player who is quicker than that waits a moment. */
  private async begin(): Promise<void> {
    if (!recall('horde') && !recall('suits')) {
      toast('Measuring this device…');
      this.isStarting = true;
      await this.sizing;
      this.isStarting = false;
    }
    this.app.send(Proceed({ from: Phase.title }));
  }

  private async sizeHorde(): Promise<void> {
    const { app } = this;
    const resize = (wanted: number | undefined): void => {
      const { horde, keepers } = app.resource(Siege);
      // With others, the slowest device decides.
      if (wanted && (wanted < horde || keepers.filter(Boolean).length === 1)) askForHorde(app, wanted);
    };
    resize(recall('horde') ?? recall('suits'));
    const suits = await affordableHorde(app);
    if (suits === undefined) return;
    remember('suits', suits);
    show({ suits: `${suits.toLocaleString('en')} suits this device.` });
    showBackdrop(app, suits);
    resize(recall('horde') ?? (this.isStarting ? Math.min(suits, roomIn(app)) : suits));
  }
}
