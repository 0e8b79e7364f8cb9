// One rule settles every fight: whatever has Health loses the Harm of each thing it touches. So a missile, with a
// little health, passes through a few fish but ends on an enemy; armour harms and has no health to lose.
import { Collider, collision, defineComponent, defineSystem, intField, Sprite } from 'shoal-engine';
import { Match, noise } from './match.ts';
import { spawnFlash, spawnSparks } from './sparks.ts';

/** `lost` is how many points the latest tick took. */
export const Health = defineComponent('Health', { points: 1, lost: 0 });

/** Points taken from whatever it touches, each tick. */
export const Harm = defineComponent('Harm', { points: 1 });

/** Nothing harms it for this many ticks. */
export const Shield = defineComponent('Shield', { ticks: intField() });

/** What its death gives: points for the team, and a burst of this colour and radius. */
export const Remains = defineComponent('Remains', { score: 0, tint: intField(0xffffff), size: 0 });

/** Reddens while it is being hurt. */
export const Flinching = defineComponent('Flinching');

export const wound = defineSystem({
  name: 'wound',
  after: [collision],
  contacts: true,
  writes: { health: Health },
  lookup: { harm: Harm, collider: Collider },
  run(rows, { health, harm, collider: { layer } }, tick) {
    for (const row of rows) {
      let lost = 0;
      for (let i = tick.contactCount(row) - 1; i >= 0; i--) {
        const other = tick.contactRow(row, i);
        // Nearly every contact is between two fish, so that test comes first.
        if (layer[other] !== layer[row] && tick.has(other, Harm)) lost += harm.points[other];
      }
      health.lost[row] = lost > 0 && !tick.has(row, Shield) ? lost : 0;
      health.points[row] -= health.lost[row];
    }
  },
});

const flinch = defineSystem({
  name: 'flinch',
  after: [wound],
  with: [Flinching],
  reads: { health: Health },
  writes: { sprite: Sprite },
  run(rows, { health, sprite }) {
    for (const row of rows) sprite.tint[row] = health.lost[row] > 0 ? 0xff5040 : 0xffffff;
  },
});

const wearOff = defineSystem({
  name: 'wearOff',
  writes: { shield: Shield, sprite: Sprite },
  run(rows, { shield, sprite }, tick) {
    for (const row of rows) {
      const ticks = --shield.ticks[row];
      sprite.alpha[row] = ticks > 0 && ticks % 12 >= 6 ? 0.4 : 1;
      if (ticks <= 0) tick.commands.remove(tick.entityAt(row), Shield);
    }
  },
});

/** Remains at least this large go with a flash, and with a louder one. */
const [LARGE, HUGE] = [20, 60];

export const die = defineSystem({
  name: 'die',
  after: [wound],
  reads: { health: Health, remains: Remains },
  run(rows, { health, remains }, tick) {
    const { commands } = tick;
    let score = 0;
    for (const row of rows) {
      if (health.points[row] > 0) continue;
      const burst = { x: tick.worldX(row), y: tick.worldY(row), tint: remains.tint[row], size: remains.size[row] };
      commands.destroy(tick.entityAt(row));
      score += remains.score[row];
      spawnSparks(commands, () => tick.random(row), Math.ceil(burst.size / 2), burst);
      if (burst.size < LARGE) continue;
      spawnFlash(commands, burst);
      commands.emit(noise(burst.size < HUGE ? 'burst' : 'blast'));
    }
    if (score === 0) return;
    commands.increment(Match, 'score', score);
    commands.emit(noise('pop'));
  },
});

export const combatSystems = [wearOff, wound, flinch, die];
