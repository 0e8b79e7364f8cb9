// Seats the players, starts each battle, and says who has won.
import { circle, defineSerialSystem, Joined, Left, Material, type World } from 'shoal-engine';
import { NEUTRAL } from '../effects.ts';
import { Battle, clamp, COMPUTER, GiveUp, layersOf, MIN_SIZE, NOBODY, Phase, Ready, TEAMS } from './battle.ts';
import { sizesUpTo } from './battle.ts';
import { fall } from './combat.ts';
import { frontOf, layField, ringRadius } from './field.ts';
import { muster } from './muster.ts';

/** A side wins when it has held the ring for this long, or when the other is down to this share of its soldiers. */
export const [HOLD_SECONDS, ROUT_SHARE] = [60, 0.15];
/** The armies behind the title start close, so that there is a fight to see at once. */
const [TITLE_SIZE, TITLE_FRONT] = [2000, 150];
const TICKS_PER_SECOND = 60;

function deploy(world: World, phase: number, size: number): void {
  const battle = world.resource(Battle);
  world.clear();
  Object.assign(battle, { phase, size, ticks: 0, round: battle.round + 1, holder: NOBODY, winner: NOBODY });
  battle.held.fill(0);
  layField(world, size);
  for (const team of TEAMS) muster(world, team, phase === Phase.title ? TITLE_FRONT : frontOf(battle.width));
}

export function showTitle(world: World): void {
  const { online, maxSize } = world.resource(Battle);
  // Online, a page that cannot keep up with the title is dropped, so that fight is no larger than the smallest battle.
  deploy(world, Phase.title, online ? sizesUpTo(maxSize)[0] : Math.min(TITLE_SIZE, maxSize));
}

function end(world: World, winner: number): void {
  const battle = world.resource(Battle);
  if (battle.phase === Phase.title) showTitle(world);
  else Object.assign(battle, { phase: Phase.over, winner });
}

/** The computer commands a side that has no client, so it takes over from a player who leaves, until another joins. */
export const seat = defineSerialSystem({
  name: 'seat',
  whilePaused: true,
  run(world) {
    const battle = world.resource(Battle);
    const { commanders, ready } = battle;
    const replace = (old: number, next: number): void => {
      const team = commanders.indexOf(old);
      if (team >= 0) [commanders[team], ready[team]] = [next, 0];
    };
    // Those who leave go first, to free their seats. One client may both join and leave in a tick.
    const left = world.events(Left).client;
    for (const client of left) replace(client, COMPUTER);
    for (const client of world.events(Joined).client) if (!left.includes(client)) replace(COMPUTER, client);
    const isEmpty = commanders.every((client) => client === COMPUTER);
    if (isEmpty && battle.phase !== Phase.title) showTitle(world);

    for (const client of world.events(GiveUp).from) {
      if (battle.phase === Phase.fighting && commanders.includes(client)) end(world, 1 - commanders.indexOf(client));
    }
    const { count, from, size } = world.events(Ready);
    for (let i = 0; i < count; i++) {
      const team = commanders.indexOf(from[i]);
      if (team >= 0 && battle.phase !== Phase.fighting) ready[team] = clamp(size[i], MIN_SIZE, battle.maxSize);
    }
    // Online, both must be ready. The smaller wish counts, since the slower device must keep up.
    const agreed = battle.online ? Math.min(...ready) : ready[0];
    if (agreed > 0) {
      ready.fill(0);
      deploy(world, Phase.fighting, agreed);
    }
    world.paused = isEmpty || battle.phase === Phase.over;
  },
});

export const judge = defineSerialSystem({
  name: 'judge',
  after: [fall],
  run(world) {
    const battle = world.resource(Battle);
    const { width, height, living, held, size } = battle;
    if (++battle.ticks % TICKS_PER_SECOND !== 0) return;
    const ring = circle({ radius: ringRadius(height) });
    const inRing = TEAMS.map(
      (team) => world.overlap({ x: width / 2, y: height / 2, mask: layersOf(team) }, ring).length,
    );
    battle.holder = inRing[0] === inRing[1] ? NOBODY : Number(inRing[1] > inRing[0]);
    world.set(battle.flag, Material, { a: battle.holder === NOBODY ? NEUTRAL : battle.holder });
    if (battle.holder !== NOBODY && ++held[battle.holder] >= HOLD_SECONDS) end(world, battle.holder);
    else if (Math.min(...living) < ROUT_SHARE * size) end(world, Number(living[1] > living[0]));
  },
});
