// Forks the phases that the golden game cannot, since its hash is pinned: filing many changed statics again, listing
// neighbours ahead, and writing the fields of many queued spawns.
import { circle, collision, defineComponent, defineGame, defineSerialSystem, defineSystem } from 'shoal-engine';
import { intField, Static, Transform } from 'shoal-engine';

export const STATICS = 40_000;
/** So many statics move in the second tick, and one more in each that follows. Each then meets a watcher. */
export const MOVED = 2200;
export const WATCHERS = 3000;

const Watcher = defineComponent('Watcher');
const Sighting = defineComponent('Sighting', { count: intField(), last: intField() });
const nearby = new Uint32Array(16);

const move = defineSerialSystem({
  name: 'move',
  run(world) {
    if (world.tick === 0) return;
    const end = MOVED + world.tick - 1;
    for (let row = world.tick > 1 ? end - 1 : 0; row < end; row++) world.set(world.entityAt(row), Transform, { y: 99 });
  },
});

const watch = defineSystem({
  name: 'watch',
  after: [collision],
  with: [Watcher],
  run(rows, _, tick) {
    for (const row of rows) {
      const count = tick.within(row, 15, 1, nearby);
      tick.commands.spawn(Sighting({ count, last: nearby[count - 1] }));
    }
  },
});

export default defineGame({
  components: [Sighting],
  systems: [move, watch],
  setup(world) {
    for (let i = 0; i < STATICS; i++) world.spawn(Transform({ x: 10 * i }), circle({ radius: 2 }), Static());
    for (let i = 0; i < WATCHERS; i++) world.spawn(Transform({ x: 10 * i, y: 100 }), circle({ radius: 2 }), Watcher());
  },
});
