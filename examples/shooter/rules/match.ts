// The state of a match, and the messages between the rules and the page.
import { defineEvent, defineResource, intField, type GameEvent, type World } from 'shoal-engine';

export const Phase = { title: 0, playing: 1, paused: 2, lost: 3, won: 4 };

export const MAX_SWARM = 60_000;

/** What `setup` is given. */
export interface Options {
  /** Players at this machine, from 1 to 4. A server has none: its players join. */
  players?: number;
  online?: boolean;
  /** How many fish a swarm wave keeps in the water. */
  swarm?: number;
  /** The most that the world has room for. */
  maxSwarm?: number;
  /** Ships for the whole team. */
  lives?: number;
  /** The chapter at which a match starts, from 0: for practice, and for working on a wave. */
  chapter?: number;
}

/** The options in force. */
export const Setting = defineResource('Setting', {
  online: intField(),
  swarm: intField(20_000),
  maxSwarm: intField(MAX_SWARM),
  lives: intField(3),
  chapter: intField(),
});

/** The players are a team: they share the score and the lives. */
export const Match = defineResource('Match', {
  phase: intField(Phase.title),
  score: 0,
  lives: intField(),
  /** An index into `CHAPTERS`, or −1. */
  chapter: intField(-1),
  /** What is left of the boss, from 0 to 1. */
  boss: 0,
});

/** In ticks: when the phase last changed, and when anyone last pressed fire. Apart from `Match`, since clients get that. */
export const Clock = defineResource('Clock', { phaseBegan: intField(), fired: intField() });

/** For how many players this match has been given lives, and how many there were when the boss came. */
export const Roster = defineResource('Roster', { players: intField(), crew: intField(1) });

export const isPlaying = (world: World): boolean => world.resource(Match).phase === Phase.playing;

export function enter(world: World, phase: number): void {
  world.resource(Match).phase = phase;
  world.resource(Clock).phaseBegan = world.tick;
  world.paused = phase === Phase.paused;
}

/** From the page's buttons: start or resume; pause or resume; start again. */
export const Proceed = defineEvent('Proceed', {});
export const Pause = defineEvent('Pause', {});
export const Restart = defineEvent('Restart', {});
/** From the page: how many fish this machine can afford. */
export const Afford = defineEvent('Afford', { swarm: intField() });

export const NOISES = [
  'shot',
  'spit',
  'pop',
  'burst',
  'blast',
  'hurt',
  'pulse',
  'gift',
  'roar',
  'lost',
  'won',
] as const;
export type NoiseName = (typeof NOISES)[number];

/** To the page: a sound to play, as an index into `NOISES`. */
export const Noise = defineEvent('Noise', { kind: intField() });
export const noise = (name: NoiseName): GameEvent => Noise({ kind: NOISES.indexOf(name) });
