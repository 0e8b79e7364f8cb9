// Keeps the page's text and buttons in step with the battle.
import type { App } from 'shoal-engine/browser';
import { Battle, COMPUTER, GiveUp, Phase, Ready, TEAMS } from '../rules/battle.ts';
import { frontOf } from '../rules/field.ts';
import { HOLD_SECONDS, ROUT_SHARE } from '../rules/referee.ts';
import { VIEW, type Camera } from './camera.ts';
import type { Commander } from './commander.ts';
import { byId, show } from './dom.ts';
import { Sizing } from './sizing.ts';

const NAMES = ['Blue', 'Red'];
const TITLE_ZOOM = 1.2;
/** A battle opens on this share of the field's height. */
const OPENING_SHARE = 0.85;

export class Hud {
  private readonly sizing: Sizing;
  private round = 0;

  constructor(
    private readonly app: App,
    private readonly camera: Camera,
    private readonly commander: Commander,
  ) {
    this.sizing = new Sizing(app);
    const onClick = (id: string, action: () => unknown): void =>
      byId(id).addEventListener('click', () => void action());
    onClick('begin', () => app.send(Ready({ size: this.sizing.size })));
    onClick('give-up', () => confirm('Give up this battle?') && (app.send(GiveUp()), app.resume()));
    onClick('pause', () => (app.paused ? app.resume() : app.pause()));
    onClick('all', () => commander.selectKind());
    onClick('none', () => commander.deselect());
    onClick('stance', () => (commander.ignoresEnemies = !commander.ignoresEnemies));
    ['pikes', 'bows', 'horse'].forEach((id, kind) => onClick(id, () => commander.selectKind(kind)));
  }

  update(): void {
    const { app, commander } = this;
    const { phase, round, living, held, holder, ready, commanders, online } = app.resource(Battle);
    const { team } = commander;
    if (round === 0 || team < 0) return;
    if (round !== this.round) this.open(team);
    this.round = round;
    const viewer = phase === Phase.fighting ? team : null;
    if (app.viewer !== viewer) app.viewer = viewer;
    Object.assign(document.body.dataset, { screen: Object.keys(Phase)[phase], team, holder, online });
    this.sizing.update();
    if (commander.selected.length > 0) commander.forgetFallen();

    for (const each of TEAMS) {
      show({ [`living${each}`]: living[each] });
      byId<HTMLProgressElement>(`held${each}`).value = held[each] / HOLD_SECONDS;
    }
    const friend = commanders[1 - team] === COMPUTER ? 'Send a friend this address.' : 'Your friend is here.';
    show({
      count: commander.selected.length,
      'stance-name': commander.ignoresEnemies ? 'March' : 'Attack',
      pause: app.paused ? 'Resume' : 'Pause',
      begin: ready[team] > 0 ? 'Waiting for your friend…' : phase === Phase.over ? 'Fight again' : 'To battle',
      seats: `You are ${NAMES[team]}. ${!online ? '' : ready[1 - team] > 0 ? 'Your friend is ready.' : friend}`,
      ...this.verdict(team),
    });
  }

  private verdict(team: number): { heading: string; story: string } {
    const { phase, winner, held, living, size } = this.app.resource(Battle);
    if (phase !== Phase.over) {
      return { heading: 'Clash', story: `Hold the ring of stones for ${HOLD_SECONDS} seconds, or rout the enemy.` };
    }
    const [won, lost] = [NAMES[winner], NAMES[1 - winner]];
    const otherwise = living[1 - winner] < ROUT_SHARE * size ? `${lost} is routed.` : `${lost} has given up.`;
    const story = held[winner] >= HOLD_SECONDS ? `${won} has held the ring.` : otherwise;
    return { heading: winner === team ? 'Victory' : 'Defeat', story };
  }

  /** A new battle starts with the player's army in view. */
  private open(team: number): void {
    const { phase, width, height } = this.app.resource(Battle);
    this.commander.deselect();
    if (phase === Phase.title) return this.camera.look(width / 2, height / 2, TITLE_ZOOM);
    const down = VIEW * Math.max(innerHeight / innerWidth, 1);
    this.camera.look(width / 2 + (team === 0 ? -1 : 1) * frontOf(width), height / 2, down / (OPENING_SHARE * height));
  }
}
