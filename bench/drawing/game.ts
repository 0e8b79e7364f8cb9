// The `drift` scene with a small sprite on every entity.
import { defineGame, Sprite, type Game } from 'shoal-engine';
import { scenes } from '../../examples/scenes/index.ts';

export const DOT_SIZE = 8;

export function dots(entities: number): Game {
  const { game } = scenes.drift.build(entities);
  return defineGame({
    ...game,
    frames: { dot: { width: DOT_SIZE, height: DOT_SIZE } },
    setup(world, params) {
      game.setup?.(world, params);
      for (const row of world.query()) world.add(world.entityAt(row), Sprite({ frame: 'dot' }));
    },
  });
}
