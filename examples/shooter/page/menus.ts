// The screens around the game are plain HTML over the canvas. They follow the resource Match, and their buttons send
// events; the rules alone decide what happens.
import { NO_ENTITY } from 'shoal-engine';
import type { App } from 'shoal-engine/browser';
import { cssColour } from '../../art/brush.ts';
import { SEAT_COLOURS, SEAT_TINTS } from '../pictures.ts';
import { Match, Pause, Phase, Proceed, Restart } from '../rules/match.ts';
import { CHAPTERS } from '../rules/script.ts';
import { Pilot } from '../rules/ship.ts';
import './menus.css';
import markup from './menus.html?raw';

const SCREENS = Object.keys(Phase);
const STATS_EVERY_MS = 250;

const count = (value: number): string => Math.floor(value).toLocaleString('en');

export class Menus {
  private readonly root = document.createElement('div');
  private shown = { phase: -1, chapter: -1, score: -1, lives: -1, player: NO_ENTITY };

  constructor(
    private readonly app: App,
    { online, players }: { online: boolean; players: number },
    toggleMute: () => void,
  ) {
    this.root.className = 'menus';
    this.root.classList.toggle('together', players > 1);
    this.root.innerHTML = markup;
    this.online = online;
    document.body.append(this.root);
    const actions: Record<string, () => void> = {
      proceed: () => app.send(Proceed()),
      pause: () => app.send(Pause()),
      restart: () => app.send(Restart()),
      mute: toggleMute,
    };
    for (const button of this.all('[data-action]')) {
      const action = button.dataset.action!;
      button.addEventListener('click', () => {
        actions[action]();
        // These lead back to the game, where a button with the focus would take Space from the ship.
        if (action !== 'mute') button.blur();
      });
    }
    this.follow();
    app.pixi.ticker.add(this.follow, this);
    setInterval(() => this.showStats(), STATS_EVERY_MS);
  }

  set muted(muted: boolean) {
    this.all('[data-action=mute]')[0].ariaPressed = String(muted);
  }

  set notice(text: string) {
    this.write('.notice', text);
  }

  set online(online: boolean) {
    this.root.classList.toggle('online', online);
    this.all('.tide')[0].setAttribute('href', online ? 'examples/tide/?online' : 'examples/tide/');
  }

  announce(text: string): void {
    this.write('.news', text);
    this.all('.news')[0].animate({ opacity: [1, 1, 1, 0] }, 4000);
  }

  /** Online, tells the player which ship is theirs. */
  private showSeat({ seat }: { seat: number }): void {
    this.write('.seat', `Yours is the ${SEAT_COLOURS[seat]} ship`);
    this.all('.seat')[0].style.color = cssColour(SEAT_TINTS[seat]);
  }

  private follow(): void {
    const { phase, chapter, score, lives } = this.app.resource(Match);
    if (phase !== this.shown.phase) {
      for (const element of this.all('[data-on]')) element.hidden = !element.dataset.on!.includes(SCREENS[phase]);
    }
    if (score !== this.shown.score) this.write('.score', count(score));
    if (lives !== this.shown.lives) this.write('.lives', count(lives));
    if (chapter !== this.shown.chapter && chapter >= 0) {
      this.write('.chapter', CHAPTERS[chapter]);
      this.all('.chapter')[0].animate({ opacity: [0, 1, 1, 1, 0] }, 3000);
    }
    const { player } = this.app;
    // The pilot may be gone by the time that it is asked for.
    if (player && player !== this.shown.player) this.app.get(player, Pilot).then(this.showSeat.bind(this), () => {});
    this.shown = { phase, chapter, score, lives, player };
  }

  private showStats(): void {
    const { entities, contacts, tickMs, threads } = this.app.stats();
    const cost = `${count(contacts)} contacts · ${tickMs.toFixed(1)} ms a tick on ${threads} thread${threads > 1 ? 's' : ''}`;
    this.write('.stats', `${count(entities)} entities · ${this.root.matches('.online') ? 'online' : cost}`);
  }

  private write(selector: string, text: string): void {
    for (const element of this.all(selector)) if (element.textContent !== text) element.textContent = text;
  }

  private all(selector: string): HTMLElement[] {
    return [...this.root.querySelectorAll<HTMLElement>(selector)];
  }
}
