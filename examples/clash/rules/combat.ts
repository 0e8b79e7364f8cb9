// What each soldier and each arrow does in a tick. All of it runs on every core.
import { Agent, atan2, Clip, collision, defineComponent, defineSystem, Flash, frameId, intField } from 'shoal-engine';
import { MoveTo, NO_ENTITY, Sight, Sprite, Target, Transform, Velocity } from 'shoal-engine';
import type { Entity, Row, Tick } from 'shoal-engine';
import { fx, marks } from '../effects.ts';
import { army, Battle, BOW, HORSE, KINDS, layersOf, lengthOf, Soldier } from './battle.ts';

const Arrow = defineComponent('Arrow', { team: intField(), ticksLeft: intField() });

const [STAND, WALK, STRIKE] = ['stand', 'walk', 'strike'].map((clip) =>
  KINDS.map(({ figure }) => frameId(`${figure}-${clip}`)),
);
/** The value of `MoveTo.state` on the way. */
const WALKING = 0;
const FLIGHT_TICKS = 60;
const GRAVITY = 520;
/** A volley falls on a square of this side, which starts at the nearest enemy. */
const SCATTER = 64;
const ARROW_REACH = 4;
const [ARROW, HURT] = [Sprite({ frame: 'arrow', zIndex: 2 }), Flash({ seconds: 0.04, tint: 0xffe9c0 })];

function wound(tick: Tick, victim: Entity, damage: number): void {
  tick.commands.increment(victim, Soldier, 'health', -damage);
  tick.commands.add(victim, HURT);
}

/** The arrow's arc is in the picture's plane: it starts toward the top of the screen, and falls back. */
function shoot(tick: Tick, row: Row, team: number, dx: number, dy: number): void {
  const seconds = FLIGHT_TICKS * tick.dt;
  const further = 1 + (0.4 * SCATTER) / (lengthOf(dx, dy) + 1);
  const x = (dx * further + (tick.random(row) - 0.5) * SCATTER) / seconds;
  const y = (dy * further + (tick.random(row) - 0.5) * SCATTER) / seconds - (GRAVITY * seconds) / 2;
  const from = Transform({ x: tick.worldX(row), y: tick.worldY(row), rotation: atan2(y, x) });
  tick.commands.spawn(
    from,
    Velocity({ x, y }),
    Arrow({ team, ticksLeft: FLIGHT_TICKS }),
    Sight({ team, range: 0 }),
    ARROW,
  );
}

/** A soldier with an enemy nearby sets its order aside, closes in and strikes. Afterward the order takes it onward. */
export const fight = defineSystem({
  name: 'fight',
  after: [army.system],
  reads: { target: Target, agent: Agent },
  writes: { soldier: Soldier, order: MoveTo, velocity: Velocity, at: Transform, sprite: Sprite, clip: Clip },
  lookup: { others: Soldier, places: Transform },
  run(rows, { target, agent, soldier, order, velocity, at, sprite, clip, others, places }, tick) {
    for (const row of rows) {
      const kind = soldier.kind[row];
      const { speed, reach, reload, damage } = KINDS[kind];
      if (order.state[row] !== WALKING) soldier.ignoresEnemies[row] = 0;
      if (soldier.reload[row] > 0) soldier.reload[row]--;
      const enemy = soldier.ignoresEnemies[row] ? -1 : tick.rowOf(target.entity[row]);
      order.speed[row] = enemy < 0 ? speed : 0;
      let isStriking = sprite.frame[row] === STRIKE[kind] && clip.ended[row] === 0;

      if (enemy >= 0) {
        const dx = places.x[enemy] - at.x[row];
        const dy = places.y[enemy] - at.y[row];
        const isInReach = target.distance[row] <= reach;
        const pace = isInReach ? 0 : speed / (lengthOf(dx, dy) + 1);
        velocity.x[row] = dx * pace;
        velocity.y[row] = dy * pace;
        at.rotation[row] = soldier.facing[row] = atan2(dy, dx);
        if (isInReach && soldier.reload[row] === 0) {
          soldier.reload[row] = Math.round(reload * (0.8 + 0.4 * tick.random(row)));
          isStriking = true;
          if (kind === BOW) shoot(tick, row, agent.team[row], dx, dy);
          else {
            wound(tick, target.entity[row], damage[others.kind[enemy]]);
            fx.burst(tick, 'sparks', places.x[enemy], places.y[enemy] - 8);
          }
        }
      }

      const isMoving = velocity.x[row] !== 0 || velocity.y[row] !== 0;
      if (enemy < 0) at.rotation[row] = isMoving ? atan2(velocity.y[row], velocity.x[row]) : soldier.facing[row];
      sprite.frame[row] = (isStriking ? STRIKE : isMoving ? WALK : STAND)[kind];
      if (kind === HORSE && isMoving && (tick.number + row) % 50 === 0) fx.burst(tick, 'dust', at.x[row], at.y[row]);
    }
  },
});

/** An arrow hits the enemy who is where it lands. */
export const fly = defineSystem({
  name: 'fly',
  after: [collision],
  writes: { arrow: Arrow, velocity: Velocity, at: Transform },
  lookup: { soldier: Soldier },
  run(rows, { arrow, velocity, at, soldier }, tick) {
    for (const row of rows) {
      velocity.y[row] += GRAVITY * tick.dt;
      at.rotation[row] = atan2(velocity.y[row], velocity.x[row]);
      if (--arrow.ticksLeft[row] > 0) continue;
      const [x, y] = [at.x[row], at.y[row]];
      const victim = tick.nearest({ x, y, mask: layersOf(1 - arrow.team[row]), maxDistance: ARROW_REACH });
      if (victim === NO_ENTITY) marks.stamp(tick, 'spent', x, y, { angle: at.rotation[row] });
      else wound(tick, victim, KINDS[BOW].damage[soldier.kind[tick.rowOf(victim)]]);
      tick.commands.destroy(tick.entityAt(row));
    }
  },
});

export const fall = defineSystem({
  name: 'fall',
  after: [fly],
  reads: { soldier: Soldier, agent: Agent, at: Transform },
  run(rows, { soldier, agent, at: { x, y } }, tick) {
    for (const row of rows) {
      if (soldier.health[row] > 0) continue;
      marks.stamp(tick, 'stain', x[row], y[row]);
      marks.stamp(tick, agent.team[row] === 0 ? 'fallen0' : 'fallen1', x[row], y[row]);
      fx.burst(tick, 'dust', x[row], y[row]);
      tick.commands.increment(Battle, 'living', agent.team[row], -1);
      tick.commands.destroy(tick.entityAt(row));
    }
  },
});
