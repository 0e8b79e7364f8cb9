// The three ways to hurt crabs. A bolt and a beam have a store of damage that they spend on one crab after another, and
// a blast hurts all in its reach. So none is weaker against many small crabs than against a few large ones.
import { circle, collision, cos, defineComponent, defineSystem, Flash, intField } from 'shoal-engine';
import { Label, LabelNumber, Lifetime, Light, sin, Sprite, Transform, Velocity, WorldTransform } from 'shoal-engine';
import type { Row, Tick } from 'shoal-engine';
import { effects, marks } from '../effects.ts';
import { Z } from '../pictures.ts';
import { Crab } from './crabs.ts';
import { BOLT, CRAB, Health, Heard } from './siege.ts';

const Bolt = defineComponent('Bolt', { damage: 0 });
/** It points along its entity's x axis, and spends `damage` in each tick. */
export const Beam = defineComponent('Beam', { length: 0, damage: 0 });
export const Blast = defineComponent('Blast', { ticksLeft: intField(), radius: 0, damage: 0 });

const BOLT_SPEED = 1400;
/** Scratch, which each query writes over. */
const struck = new Uint32Array(2 ** 16);

export function showNumber(tick: Tick, x: number, y: number, value: number, tint: number, size = 30): void {
  const label = [Label({ size, tint, zIndex: Z.text }), LabelNumber({ value })];
  tick.commands.spawn(Transform({ x, y }), Velocity({ y: -70 }), ...label, Lifetime({ seconds: 0.9, fade: 0.4 }));
}

function hurt(tick: Tick, row: Row, damage: number): void {
  tick.commands.increment(tick.entityAt(row), Health, 'points', -damage);
  if (tick.has(row, Flash)) tick.commands.set(tick.entityAt(row), Flash, { seconds: 0.03 });
}

/** Hurts a crab by no more than it takes to kill it, and returns the rest. */
function spend(tick: Tick, row: Row, health: number, damage: number): number {
  if (health > 0) hurt(tick, row, damage);
  return damage - Math.max(health, 0);
}

export function shoot(tick: Tick, from: Row, angle: number, { damage, range, size }: Record<string, number>): void {
  const [dx, dy] = [cos(angle), sin(angle)];
  const [x, y] = [tick.worldX(from) + dx * 30, tick.worldY(from) + dy * 30];
  tick.commands.spawn(
    Transform({ x, y, rotation: angle }),
    Velocity({ x: dx * BOLT_SPEED, y: dy * BOLT_SPEED }),
    circle({ radius: size / 6, layer: BOLT, mask: CRAB, fast: true }),
    Sprite({ frame: 'bolt', width: size, additive: true, zIndex: Z.air }),
    Light({ radius: 3 * size, tint: 0xffc060, intensity: 0.6, shadows: false }),
    Lifetime({ seconds: range / BOLT_SPEED }),
    Bolt({ damage }),
  );
  tick.commands.emit(Heard.shot({ x, y }));
}

export const pierce = defineSystem({
  name: 'pierce',
  after: [collision],
  contacts: true,
  writes: { bolt: Bolt },
  lookup: { health: Health },
  run(rows, { bolt, health }, tick) {
    for (const row of rows) {
      for (let i = 0; i < tick.contactCount(row) && bolt.damage[row] > 0; i++) {
        const crab = tick.contactRow(row, i);
        bolt.damage[row] = spend(tick, crab, health.points[crab], bolt.damage[row]);
      }
      if (bolt.damage[row] <= 0) tick.commands.destroy(tick.entityAt(row));
    }
  },
});

export const scorch = defineSystem({
  name: 'scorch',
  after: [collision],
  reads: { beam: Beam, at: WorldTransform },
  lookup: { health: Health },
  run(rows, { beam, at, health }, tick) {
    for (const row of rows) {
      let damage = beam.damage[row];
      if (damage === 0) continue;
      const ray = { x: at.x[row], y: at.y[row], dx: at.xx[row], dy: at.xy[row] };
      const { count, row: crabs } = tick.raycastAll({ ...ray, maxDistance: beam.length[row], mask: CRAB });
      for (let i = 0; i < count && damage > 0; i++) damage = spend(tick, crabs[i], health.points[crabs[i]], damage);
    }
  },
});

export const explode = defineSystem({
  name: 'explode',
  after: [collision],
  writes: { blast: Blast },
  lookup: { crab: Crab },
  run(rows, { blast, crab }, tick) {
    for (const row of rows) {
      if (--blast.ticksLeft[row] > 0) continue;
      const [x, y, radius] = [tick.worldX(row), tick.worldY(row), blast.radius[row]];
      const count = tick.overlap({ x, y, mask: CRAB }, circle({ radius }), struck);
      for (let i = 0; i < count; i++) hurt(tick, struck[i] as Row, blast.damage[row] * crab.bulk[struck[i]]);
      for (const effect of ['fireball', 'shock', 'embers', 'smoke'] as const) {
        effects.burst(tick, effect, x, y, { scale: radius / 150 });
      }
      marks.stamp(tick, 'scorch', x, y, { scale: radius / 150 });
      const flash = Light({ radius: 3 * radius, tint: 0xffa050, intensity: 0.8 });
      tick.commands.spawn(Transform({ x, y }), flash, Lifetime({ seconds: 0.15 }));
      if (count > 0) showNumber(tick, x, y, count, 0xffe08a, 56);
      tick.commands.emit(Heard.blast({ x, y }));
      tick.commands.destroy(tick.entityAt(row));
    }
  },
});
