// Who is playing, and which screen they are on: joining, starting, pausing, losing ships and starting again.
import { defineSerialSystem, Disconnected, Joined, NO_ENTITY, Owner, PlayerInput, Reconnected } from 'shoal-engine';
import type { Entity, World } from 'shoal-engine';
import { SEAT_TINTS } from '../pictures.ts';
import { Harm, Shield } from './combat.ts';
import { Gift } from './gifts.ts';
import { Afford, Clock, enter, Match, noise, Pause, Phase, Proceed, Restart, Roster, Setting } from './match.ts';
import { CHAPTERS, Waves } from './script.ts';
import { SECOND } from './sea.ts';
import { Craft, launch, Pilot, seatPosition, spawnPilot } from './ship.ts';
import { Streams } from './shoals.ts';
import { dismissTitle, spawnTitle } from './title.ts';

const pilotsOf = (world: World): Entity[] => Array.from(world.query({ all: [Pilot] }), (row) => world.entityAt(row));

/** Not `world.reset()`: online, the pilots must stay. */
function clearTheWater(world: World): void {
  for (const row of world.query({ any: [Harm, Gift, Waves] })) world.destroy(world.entityAt(row));
  world.resource(Streams).flow = 0;
  Object.assign(world.resource(Match), { score: 0, chapter: -1, boss: 0 });
  dismissTitle(world);
}

function start(world: World): void {
  const [match, { lives, chapter }, pilots] = [world.resource(Match), world.resource(Setting), pilotsOf(world)];
  clearTheWater(world);
  for (const pilot of pilots) {
    if (match.phase !== Phase.title) world.teleport(pilot, seatPosition(world.get(pilot, Pilot).seat));
    launch(world, pilot);
  }
  match.lives = lives * pilots.length;
  world.resource(Roster).players = pilots.length;
  world.spawn(Waves({ step: CHAPTERS[chapter] }));
  enter(world, Phase.playing);
}

/** Only a team that is larger than it has been gets more lives, so that leaving and coming back gains none. */
function grantLives(world: World): void {
  const roster = world.resource(Roster);
  const newcomers = Math.max(pilotsOf(world).length - roster.players, 0);
  roster.players += newcomers;
  world.resource(Match).lives += newcomers * world.resource(Setting).lives;
}

/** How long a server keeps the ship of a player who has lost the connection, or is reloading the page. */
export const GRACE_SECONDS = 15;

/** A ship that nobody steers must not use up the team's lives. */
function shield(world: World, clients: Iterable<number>, ticks: number): void {
  for (const client of clients) {
    const pilot = pilotsOf(world).find((pilot) => world.get(pilot, Owner).client === client);
    const craft = pilot ? world.get(pilot, Pilot).craft : NO_ENTITY;
    if (world.isAlive(craft)) world.add(craft, Shield({ ticks }));
  }
}

const admit = defineSerialSystem({
  name: 'admit',
  run(world) {
    const match = world.resource(Match);
    for (const client of world.events(Joined).client) {
      const taken = pilotsOf(world).map((pilot) => world.get(pilot, Pilot).seat);
      const seat = SEAT_TINTS.findIndex((_, seat) => !taken.includes(seat));
      if (seat < 0) continue;
      const pilot = spawnPilot(world, seat, Owner({ client }), PlayerInput({ slot: -1 }));
      // In mid-match, `replaceCrafts` gives the pilot a craft if the team has one to spare.
      if (match.phase === Phase.playing) grantLives(world);
      else if (match.phase !== Phase.lost) launch(world, pilot);
    }
    shield(world, world.events(Disconnected).client, GRACE_SECONDS * SECOND);
    shield(world, world.events(Reconnected).client, SECOND);
    if (match.phase === Phase.title || pilotsOf(world).length > 0) return;
    // Everyone has left, so whoever comes next finds the title.
    clearTheWater(world);
    spawnTitle(world);
    enter(world, Phase.title);
  },
});

/** Fire leaves an ending only after this long, and after a rest, so that a player who is hammering it sees the end. */
const LINGER_TICKS = 2 * SECOND;
const REST_TICKS = SECOND;

const menus = defineSerialSystem({
  name: 'menus',
  after: [admit],
  before: [Waves.system],
  whilePaused: true,
  run(world) {
    const [{ phase }, setting, clock] = [world.resource(Match), world.resource(Setting), world.resource(Clock)];
    const { pressed } = world.columns(PlayerInput);
    const anyone = (name: string): boolean =>
      world.query({ all: [Pilot] }).some((row) => pressed[row] & world.button(name));
    const settlesAt = Math.max(clock.phaseBegan + LINGER_TICKS, clock.fired + REST_TICKS);
    const settled = phase === Phase.title || world.tick >= settlesAt;
    if (anyone('fire')) clock.fired = world.tick;
    const proceed = world.events(Proceed).count > 0 || (settled && anyone('fire'));
    const pause = world.events(Pause).count > 0 || anyone('pause');

    for (const swarm of world.events(Afford).swarm) setting.swarm = Math.min(Math.max(swarm, 100), setting.maxSwarm);
    if (world.events(Restart).count > 0) start(world);
    else if (phase === Phase.playing) {
      if (pause && !setting.online) enter(world, Phase.paused);
    } else if (phase === Phase.paused) {
      if (pause || proceed || anyone('fire')) enter(world, Phase.playing);
    } else if (proceed || pause) start(world);
  },
});

/** `lives` counts the crafts in the water too, so a lost one is replaced only while there are more lives than those. */
const replaceCrafts = defineSerialSystem({
  name: 'replaceCrafts',
  after: [menus],
  when: (world) => world.resource(Match).phase === Phase.playing,
  run(world) {
    const match = world.resource(Match);
    for (const pilot of pilotsOf(world)) {
      const { craft, wait } = world.get(pilot, Pilot);
      if (world.isAlive(craft)) continue;
      if (craft !== NO_ENTITY) match.lives--;
      world.set(pilot, Pilot, { craft: NO_ENTITY, wait: Math.max(wait - 1, 0) });
      if (wait === 0 && match.lives > world.query({ all: [Craft] }).length) launch(world, pilot);
    }
    if (match.lives > 0) return;
    enter(world, Phase.lost);
    world.emit(noise('lost'));
  },
});

export const refereeSystems = [admit, menus, replaceCrafts];
