// Shows the state of the siege: which screen is up, the counters, and one line of advice.
import { PlayerInput, type Entity } from 'shoal-engine';
import type { App } from 'shoal-engine/browser';
import type { Level } from 'shoal-engine/levels';
import { PRICES } from '../rules/buildings.ts';
import { HORN, Keeper } from '../rules/keepers.ts';
import { Heard, HORDES, Phase, roomIn, SECOND, Siege } from '../rules/siege.ts';
import { NIGHTS } from '../rules/tides.ts';
import { UPGRADES } from '../rules/upgrades.ts';
import { byId, copyOf, isVisible, show } from './dom.ts';
import { canMakeRoom } from './sizing.ts';

const SCREENS = Object.keys(Phase);
/** About a second and a half. */
const LOOKS_AT_WALKING = 15;
const list = new Intl.ListFormat('en');

/** The surfs that are new on a night. */
function newSurfs({ layers }: Level, night: number): string[] {
  return layers
    .flatMap((layer) => (layer.kind === 'objects' ? layer.objects : []))
    .filter(({ type, properties }) => type === 'surf' && Number(properties.night ?? 1) === night + 1)
    .map(({ name }) => name.toLowerCase());
}

/** A touch that was meant for the last screen must not press what has just appeared under it. */
function ignoreTouchesBriefly(): void {
  const inert = { pointerEvents: ['none', 'none'] };
  for (const button of document.querySelectorAll('.bar > *, #menus button')) button.animate(inert, 600);
}

export class Hud {
  /** The first day teaches one thing after another. */
  private readonly learnt = { walking: 0, building: 0 };
  private screen = '';

  constructor(
    private readonly app: App,
    private readonly level: Level,
    private readonly iconOf: (name: string) => HTMLElement,
    private readonly onScreen: (screen: string, previous: string) => void,
  ) {
    for (const [kind, price] of Object.entries(PRICES))
      byId(kind).querySelector('b')!.textContent = String(price || '');
    app.on(Heard.build, () => this.learnt.building++);
  }

  update(): void {
    const { app } = this;
    const { phase, night, ticksLeft, pearls, light, living, slain, horde, isPaused, offers } = app.resource(Siege);
    // The world is empty for a moment while a save is loaded.
    if (!app.resource(Siege).lighthouse) return;
    const { tickMs, threads } = app.stats();
    const seconds = Math.ceil(ticksLeft / SECOND);
    const crabs = Math.round(NIGHTS[night].share * horde).toLocaleString('en');
    const surfs = newSurfs(this.level, night);
    const from = night === 0 ? 'from' : 'now also from';
    show({
      when: `${phase === Phase.night ? 'Night' : 'Day'} ${night + 1} of ${NIGHTS.length}`,
      night: night + 1,
      survived: night,
      clock: `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`,
      forecast: `Tonight: ${crabs} crabs at a time until dawn${surfs.length > 0 ? `, ${from} the ${list.format(surfs)}` : ''}.`,
      living,
      timing: `${tickMs.toFixed(1)} ms a tick · ${threads} thread${threads > 1 ? 's' : ''}`,
      default: ticksLeft > 0 ? `Choose in ${seconds} s, or take ${UPGRADES[offers[0]].name}.` : '',
      room: app.client && roomIn(app) < HORDES.at(-1)! ? `The host allows ${roomIn(app).toLocaleString('en')}.` : '',
      pearls,
      slain,
    });
    byId<HTMLMeterElement>('light').value = light;
    for (const [kind, price] of Object.entries(PRICES)) byId(kind).classList.toggle('dear', price > pearls);
    for (const button of byId('hordes').querySelectorAll('button')) {
      button.ariaPressed = String(Number(button.value) === horde);
      button.disabled =
        Number(button.value) > (phase === Phase.night ? horde : roomIn(app)) && !canMakeRoom(app, Number(button.value));
    }
    this.showScreen(isPaused ? 'paused' : SCREENS[phase]);
    document.body.dataset.lesson = this.lesson(phase, night, seconds);
  }

  /** Shows how much of the foghorn's wait is left, and notes whether the player has found out how to walk. */
  async lookAt(keeper: Entity): Promise<void> {
    const [{ hornReload }, input] = await Promise.all([
      this.app.get(keeper, Keeper),
      this.app.get(keeper, PlayerInput),
    ]);
    byId('horn').style.setProperty('--wait', String(Math.max(hornReload, 0) / HORN.reload));
    if (input.moveX || input.moveY) this.learnt.walking++;
  }

  /** The dawn's three cards, and the list of those that have been taken. */
  private showUpgrades(): void {
    const { offers, ranks } = this.app.resource(Siege);
    const fill = (card: Element, upgrade: number, rank: number): Element => {
      const { id, name, text } = UPGRADES[upgrade];
      card.querySelector('i')!.replaceChildren(this.iconOf(id));
      card.querySelector('strong')!.textContent = rank > 1 ? `${name} ${rank}` : name;
      card.querySelector('span')!.textContent = text;
      return card;
    };
    document.querySelectorAll('[data-offer]').forEach((card, i) => fill(card, offers[i], ranks[offers[i]] + 1));
    const taken = [...ranks].flatMap((rank, upgrade) => (rank > 0 ? fill(copyOf('upgrade-row'), upgrade, rank) : []));
    byId('upgrades').replaceChildren(...taken);
  }

  private lesson(phase: number, night: number, secondsLeft: number): string {
    const { walking, building } = this.learnt;
    if (phase === Phase.night) return night === 0 && secondsLeft > NIGHTS[0].seconds - 25 ? 'fight' : '';
    if (night > 0) return night === 1 && secondsLeft > NIGHTS[1].daySeconds - 12 ? 'walls' : 'forecast';
    return building > 2 ? 'forecast' : walking > LOOKS_AT_WALKING || building > 0 ? 'build' : 'gather';
  }

  private showScreen(screen: string): void {
    if (screen === this.screen) return;
    for (const element of document.querySelectorAll<HTMLElement>('[data-on]')) {
      element.hidden = !element.dataset.on!.split(' ').includes(screen);
    }
    document.body.dataset.screen = screen;
    this.showUpgrades();
    ignoreTouchesBriefly();
    [...document.querySelectorAll<HTMLElement>('#menus .first')].find(isVisible)?.focus();
    this.onScreen(screen, this.screen);
    this.screen = screen;
  }
}
