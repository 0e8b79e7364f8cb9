// Loaded into Clash's page by its test.
import { MoveTo } from 'shoal-engine';
import { SIDES, Soldier } from '../../examples/clash/rules/battle.ts';

/** Runs a tick, and says where Blue's pikes are sent: the box around their places, on the screen. */
window.pikesSent = async () => {
  await app.step();
  const { order, soldier } = await app.read({ all: [SIDES[0]] }, { order: MoveTo, soldier: Soldier });
  const places = [...order.x].flatMap((x, i) => (soldier.kind[i] === 0 ? app.worldToScreen(x, order.y[i]) : []));
  const [left, right, top, bottom] = ['x', 'y'].flatMap((axis) =>
    [Math.min, Math.max].map((end) => end(...places.map((place) => place[axis]))),
  );
  return { left, right, top, bottom, ignoresEnemies: soldier.ignoresEnemies[0] };
};
