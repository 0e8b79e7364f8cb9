// A standard scene, dressed to be seen. It runs in the workers too, so it uses no DOM.
import {
  Agent,
  AgentPush,
  agents,
  Collider,
  collision,
  defineGame,
  defineResource,
  defineSystem,
  NO_ENTITY,
  Sprite,
  Static,
  Target,
  Transform,
} from 'shoal-engine';
import type { Game, Part, System, World } from 'shoal-engine';
import { scenes, type SceneName, type SceneSetup } from '../scenes/index.ts';

/** The box around where everything started, since not every scene has bounds. */
export const Extent = defineResource('Extent', { minX: 0, minY: 0, maxX: 0, maxY: 0 });

/** By number of contacts; the last is for any more. */
export const TINTS = [0x22b8c9, 0xffb454, 0xff8a5c, 0xff5c8a, 0xe05ce0, 0xa88bff, 0xf2ecff];
const STATIC_TINT = 0x24405c;
/** Anything wider lets what it covers show through. */
const LARGE = 32;

const highlight = defineSystem({
  name: 'highlight',
  after: [collision],
  contacts: true,
  with: [Collider],
  without: [Static],
  writes: { sprite: Sprite },
  run(rows, { sprite: { tint } }, tick) {
    for (let i = 0; i < rows.length; i++) tint[rows[i]] = TINTS[Math.min(tick.contactCount(rows[i]), TINTS.length - 1)];
  },
});

/** How far others must push an agent in a tick, for each further tint. */
const PUSH_PER_TINT = 0.12;

/** Agents make no contacts with each other, so their tint shows how hard they are pushed. */
const highlightAgents = defineSystem({
  name: 'highlight',
  after: [collision],
  reads: { pushed: AgentPush },
  writes: { sprite: Sprite },
  run(rows, { pushed: { x, y }, sprite: { tint } }) {
    for (let i = 0; i < rows.length; i++) {
      const push = Math.abs(x[rows[i]]) + Math.abs(y[rows[i]]);
      tint[rows[i]] = TINTS[Math.min(Math.ceil(push / PUSH_PER_TINT), TINTS.length - 1)];
    }
  },
});

/** For each team, a unit that marches and one that has a target. */
const ARMY_TINTS = [0x22b8c9, 0xf2ecff, 0xff5c8a, 0xffb454];

const highlightArmies = defineSystem({
  name: 'highlight',
  after: [collision],
  reads: { agent: Agent, target: Target },
  writes: { sprite: Sprite },
  run(rows, { agent: { team }, target: { entity }, sprite: { tint } }) {
    for (const row of rows) tint[row] = ARMY_TINTS[2 * team[row] + Number(entity[row] !== NO_ENTITY)];
  },
});

const PLAIN = Sprite({ tint: TINTS[0] });

/** Some scenes spawn as they go. */
const dress = defineSystem({
  name: 'dress',
  before: [highlight, highlightAgents, highlightArmies],
  after: [collision],
  with: [Transform],
  without: [Sprite],
  run(rows, _columns, tick) {
    for (const row of rows) tick.commands.add(tick.entityAt(row), PLAIN);
  },
});

function dressAll(world: World): void {
  const [tile, dot] = [Sprite({ tint: STATIC_TINT }), Sprite({ tint: TINTS[0], width: 6, height: 6, round: true })];
  const { width, radius } = world.columns(Collider);
  const spriteFor = (row: number): Part => {
    const entity = world.entityAt(row);
    if (!world.has(entity, Collider)) return dot;
    if (world.has(entity, Static)) return tile;
    const size = width[row] + 2 * radius[row];
    return size > LARGE ? Sprite({ tint: TINTS[0], alpha: Math.max(0.04, Math.sqrt(LARGE / size) / 2) }) : PLAIN;
  };
  for (const row of world.query({ all: [Transform] })) world.add(world.entityAt(row), spriteFor(row));
}

function measureExtent(world: World): void {
  const { x, y } = world.columns(Transform);
  const box = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  for (const row of world.query({ all: [Transform] })) {
    box.minX = Math.min(box.minX, x[row]);
    box.minY = Math.min(box.minY, y[row]);
    box.maxX = Math.max(box.maxX, x[row]);
    box.maxY = Math.max(box.maxY, y[row]);
  }
  Object.assign(world.resource(Extent), box);
}

export function labGame(scene: SceneName, entities: number): { game: Game; limits: SceneSetup['limits'] } {
  const { game, limits } = scenes[scene].build(entities);
  const ofCrowd: System = game.plugins?.includes(agents) ? highlightAgents : highlight;
  const tints = scene === 'battle' ? highlightArmies : ofCrowd;
  const dressed = defineGame({
    ...game,
    systems: [...(game.systems ?? []), dress, tints],
    resources: [...(game.resources ?? []), Extent],
    setup(world, params) {
      game.setup?.(world, params);
      measureExtent(world);
      dressAll(world);
    },
  });
  return { game: dressed, limits };
}
