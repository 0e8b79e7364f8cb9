// A game with every kind of agent and wall, large enough that every phase is shared among the threads.
import { Agent, agents, box, circle, Confine, defineGame, Solid, Static, Transform, Velocity } from 'shoal-engine';

const SIDE = 700;

export default defineGame({
  plugins: [agents],
  bounds: { minX: 0, minY: 0, maxX: SIDE, maxY: SIDE },
  setup(world) {
    const anywhere = () => Transform({ x: world.random() * SIDE, y: world.random() * SIDE });
    const going = (speed) => Velocity({ x: (world.random() - 0.5) * speed, y: (world.random() - 0.5) * speed });
    for (let i = 0; i < 60; i++) world.spawn(anywhere(), box({ width: 12, height: 2 + i }), Solid(), Static());
    for (let i = 0; i < 10; i++) world.spawn(anywhere(), going(100), circle({ radius: 15 }), Solid(), Confine.bounce());
    for (let i = 0; i < 5000; i++) {
      const [isGiant, team] = [i % 250 === 0, i % 3 === 0 ? 1 : 0];
      const shape = circle({ radius: isGiant ? 35 : 3 + (i % 3), layer: 2 << team, mask: 0 });
      const at = i % 100 === 1 ? Transform({ x: 300, y: 300 }) : anywhere();
      const speed = i % 4 === 3 ? 0 : i % 97 === 0 ? 3000 : 120;
      world.spawn(
        at,
        going(speed),
        shape,
        Agent({ team, mass: isGiant ? 200 : 1 }),
        i % 2 ? Confine.wrap() : Confine.clamp(),
      );
    }
  },
});
