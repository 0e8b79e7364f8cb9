// A crab that dies may leave a pearl, which the keepers gather and build with.
import { Collider, collision, defineComponent, defineSystem, Glow, intField, MinimapDot } from 'shoal-engine';
import { Sprite, Transform, type Part, type Row, type Tick } from 'shoal-engine';
import { effects, marks } from '../effects.ts';
import { Z } from '../pictures.ts';
import { Crab } from './crabs.ts';
import { showNumber } from './damage.ts';
import { Health, Heard, KEEPER, KING_RADIUS, Phase, Siege, USUAL_HORDE } from './siege.ts';
import { NIGHTS } from './tides.ts';
import { boost } from './upgrades.ts';

export const Pearl = defineComponent('Pearl', { worth: intField(5) });
export const PEARL: Part[] = [
  Pearl(),
  Sprite({ frame: 'pearl', zIndex: Z.king }),
  Glow(),
  MinimapDot({ size: 1.5, zIndex: 1 }),
];

const KING_PEARLS = 6;
/** How far a keeper draws pearls in. By day that is far, so that gathering is a short walk. */
const REACH = { night: 150, day: 400 };
const PULL = 14;

function die(tick: Tick, row: Row, isKing: boolean): void {
  const { night, horde } = tick.resource(Siege);
  const [x, y, weight] = [tick.worldX(row), tick.worldY(row), USUAL_HORDE / horde];
  // A larger horde has more deaths than could be seen.
  if (isKing || tick.random(row) < weight) {
    const scale = isKing ? 2.5 : Math.sqrt(Math.max(weight, 1));
    effects.burst(tick, isKing ? 'rubble' : 'shards', x, y, { tint: 0xff8a5c, scale });
    marks.stamp(tick, 'shell', x, y, { scale: isKing ? 8 : scale });
  }
  const pearls = isKing ? KING_PEARLS : Number(tick.random(row) < NIGHTS[night].pearls * weight);
  const near = (centre: number): number => centre + (tick.random(row) - 0.5) * pearls * 20;
  for (let i = 0; i < pearls; i++) tick.commands.spawn(Transform({ x: near(x), y: near(y) }), ...PEARL);
  tick.commands.destroy(tick.entityAt(row));
}

export const perish = defineSystem({
  name: 'perish',
  with: [Crab],
  reads: { health: Health, collider: Collider },
  run(rows, { health: { points }, collider }, tick) {
    let fallen = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (points[row] > 0) continue;
      die(tick, row, collider.radius[row] === KING_RADIUS);
      if (fallen++ === 0) tick.commands.emit(Heard.crack({ x: tick.worldX(row), y: tick.worldY(row) }));
    }
    tick.commands.increment(Siege, 'living', -fallen);
    tick.commands.increment(Siege, 'slain', fallen);
  },
});

export const gather = defineSystem({
  name: 'gather',
  after: [collision],
  when: (world) => world.resource(Siege).phase !== Phase.title,
  reads: { pearl: Pearl },
  writes: { at: Transform },
  run(rows, { pearl, at }, tick) {
    const maxDistance = tick.resource(Siege).phase === Phase.night ? REACH.night : REACH.day;
    for (const row of rows) {
      const keeper = tick.rowOf(tick.nearest({ x: at.x[row], y: at.y[row], mask: KEEPER, maxDistance }));
      if (keeper < 0) continue;
      const [x, y] = [tick.worldX(keeper), tick.worldY(keeper)];
      const [dx, dy] = [x - at.x[row], y - at.y[row]];
      const distance = Math.sqrt(dx * dx + dy * dy);
      if (distance > 2 * PULL) {
        at.x[row] += (dx / distance) * PULL;
        at.y[row] += (dy / distance) * PULL;
        continue;
      }
      const worth = Math.round(pearl.worth[row] * boost(tick, 'pearl'));
      tick.commands.increment(Siege, 'pearls', worth);
      tick.commands.destroy(tick.entityAt(row));
      tick.commands.emit(Heard.pearl({ x, y }));
      showNumber(tick, x - 2 * dx, y - 40, worth, 0xd8f6ff);
    }
  },
});
