// The runs that are pinned. make.ts plays them with the release, and the tests with today's code.
import * as shoal from 'shoal-engine';
import type { Component, Game, World, WorldOptions } from 'shoal-engine';
import { garden, garden3d, Rain, tendGarden } from './games/garden.ts';
import { Fire, workYard, yard, yard3d } from './games/yard.ts';

export interface Run {
  game: Game;
  options: WorldOptions;
  play(world: World, ticks: number): void;
  /** Ticks between two pinned hashes. A run has four such legs. */
  leg: number;
  hasSolids: boolean;
  /** A large run spans many chunks and has no snapshot, which would be large too. */
  isLarge?: boolean;
}

const worker = () => new shoal.Worker(new URL('./games/garden-worker.ts', import.meta.url), { type: 'module' });
const inGarden = { play: tendGarden, leg: 30, hasSolids: false, options: { capacity: 512, seed: 7 } };
const inYard = { play: workYard, leg: 40, hasSolids: true, options: { capacity: 512, seed: 8 } };

export const RUNS: Record<string, Run> = {
  garden: { ...inGarden, game: garden },
  'garden-3d': { ...inGarden, game: garden3d },
  'garden-large': {
    ...inGarden,
    game: garden,
    options: { capacity: 30_000, params: { bugs: 5000 }, worker },
    leg: 3,
    isLarge: true,
  },
  yard: { ...inYard, game: yard },
  'yard-3d': { ...inYard, game: yard3d },
  'yard-large': { ...inYard, game: yard, options: { capacity: 9000, params: { crowd: 6000 } }, leg: 6, isLarge: true },
};

export function hashesOf(world: World, { play, leg }: Run, legs: number): string[] {
  return Array.from({ length: legs }, () => {
    play(world, leg);
    return world.hash();
  });
}

/** Saves in the middle of things: with an event not yet read, and inputs not yet applied. */
export function saveMidway(world: World, run: Run): Uint8Array {
  run.play(world, 2 * run.leg + 2);
  world.emit(run.hasSolids ? Fire({ angle: 1 }) : Rain({ drops: 1000 }));
  for (const ahead of [0, 1]) world.inputToSlot(0, { sequenceId: world.tick + ahead, moveY: -1 });
  return world.save();
}

/** Plays four legs, and between them pauses, resets, and loads what it saved earlier. */
export function playForRecording(world: World, { play, leg, isLarge }: Run): void {
  play(world, 2 * leg);
  if (isLarge) return play(world, 2 * leg);
  world.reset({ bugs: 4, crowd: 4 });
  play(world, 10);
  const early = world.save();
  play(world, leg);
  world.paused = true;
  world.step(2);
  world.load(early);
  play(world, leg);
}

/** What a world that was just loaded shows, beyond what its hash covers. It draws a number and spawns an entity. */
export function surveyOf(world: World): object {
  const { contacts, began, ended } = world;
  const sum = (column: ArrayLike<number>, count: number) =>
    Array.from({ length: count }, (_, i) => column[i] * (i + 1)).reduce((a, b) => a + b, 0);
  const { count, rowA, rowB, normalX, normalY, normalZ, depth, time } = contacts;
  return {
    hash: world.hash(),
    tick: world.tick,
    entities: world.count,
    contacts: [count, ...[rowA, rowB, normalX, normalY, normalZ, depth, time].map((column) => sum(column, count))],
    pairs: [began, ended].flatMap((pairs) => [sum(pairs.entityA, pairs.count), sum(pairs.entityB, pairs.count)]),
    children: Array.from(world.query({ all: [shoal.Child, shoal.Transform] }), (row) => {
      const { x, y, z } = world.worldPosition(world.entityAt(row));
      return `${row} at ${x} ${y} ${z}`;
    }),
    random: world.random(),
    nextEntity: world.spawn(),
  };
}

/** The fields of each built-in component and event, with their kinds and defaults. */
export function builtInFields(): Record<string, string> {
  const definitions = Object.values(shoal).filter(
    (each): each is never => typeof each === 'function' && 'fields' in each,
  );
  const describe = ({ fields }: Component<shoal.Fields>) =>
    Object.entries(fields).map(([name, field]) =>
      typeof field === 'number' ? `${name}: float ${field}` : `${name}: ${field.kind} ${field.initial}`,
    );
  return Object.fromEntries(definitions.map((each: Component) => [each.name, describe(each).join(', ')]));
}
