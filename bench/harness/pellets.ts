// An .io game: a square world of pellets, as large as it must be for a view to hold 460 of them.
import { Confine, defineGame, defineSerialSystem, Joined, Owner, Player, Replicated, Sprite } from 'shoal-engine';
import { Transform, Velocity, type Game } from 'shoal-engine';

const VIEW = { width: 1920, height: 1080 };
export const PELLETS_IN_VIEW = 460;

/** `drifting` is the share of them that move. */
export function pellets(count: number, drifting: number, hasView: boolean): Game {
  const side = Math.sqrt((count / PELLETS_IN_VIEW) * VIEW.width * VIEW.height);
  const admit = defineSerialSystem({
    name: 'admit',
    run(world) {
      for (const client of world.events(Joined).client) {
        // The first is the one whose bytes are counted, so its view must not hang over the edge.
        const at = client === 1 ? { x: side / 2, y: side / 2 } : { x: world.random() * side, y: world.random() * side };
        world.spawn(Transform(at), Player({ speed: 300 }), Confine.clamp(), Sprite(), Owner({ client }), Replicated());
      }
    },
  });
  return defineGame({
    bounds: { minX: 0, minY: 0, maxX: side, maxY: side },
    systems: [admit],
    replicate: hasView ? { view: VIEW } : {},
    setup(world) {
      for (let i = 0; i < count; i++) {
        const at = { x: world.random() * side, y: world.random() * side };
        const pellet = world.spawn(
          Transform(at),
          Sprite({ width: 12, height: 12, tint: i, round: true }),
          Replicated(),
        );
        if (world.random() < drifting)
          world.add(pellet, Velocity({ x: 40, y: world.random() * 60 - 30 }), Confine.bounce());
      }
    },
  });
}
