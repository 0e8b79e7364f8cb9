// A tower's turret is its child. A harpoon shoots at the nearest crab, a lens sweeps its beam from side to side, and a
// mortar lobs shells into the thick of the crowd.
import { atan2, cos, defineComponent, definePrefab, defineSystem, intField, sin, Sprite } from 'shoal-engine';
import { collision, Parent, Trail, Transform, Velocity, type Row, type Tick } from 'shoal-engine';
import { effects } from '../effects.ts';
import { Z } from '../pictures.ts';
import { Beam, Blast, shoot } from './damage.ts';
import { CRAB, during, Heard, Phase, SECOND, Siege } from './siege.ts';
import { boost } from './upgrades.ts';

const HARPOON = { range: 620, reload: 20, damage: 18, size: 64 };
const LENS = { length: 430, damage: 1.5, arc: 1.1, turnsPerSecond: 0.3 };
const MORTAR = { nearest: 350, range: 1250, reload: 240, flight: 70, radius: 115, damage: 3 };

/** How far each tower reaches, and the mortar's blind middle. */
export const RANGES = { harpoon: [HARPOON.range], lens: [LENS.length], mortar: [MORTAR.range, MORTAR.nearest] };

const Harpoon = defineComponent('Harpoon', { reload: intField() });
const Lens = defineComponent('Lens');
const Mortar = defineComponent('Mortar', { reload: intField() });

const turret = (frame: string): ReturnType<typeof Sprite> => Sprite({ frame, zIndex: Z.turret });
const ray = Sprite({ frame: 'beam', width: LENS.length, height: 44, anchorX: 0, additive: true, zIndex: Z.air });

export const TURRETS = {
  harpoon: definePrefab('HarpoonTurret', { parts: [Transform(), turret('harpoon'), Harpoon()] }),
  lens: definePrefab('LensTurret', {
    parts: [Transform(), turret('lens'), Lens(), Beam({ length: LENS.length })],
    children: { ray: definePrefab('Ray', { parts: [Transform(), ray] }) },
  }),
  mortar: definePrefab('MortarTurret', { parts: [Transform(), turret('mortar'), Mortar()] }),
};

/** The row of the crab that is nearest to a point, or −1. */
export function crabNear(tick: Tick, x: number, y: number, maxDistance: number): Row {
  return tick.rowOf(tick.nearest({ x, y, mask: CRAB, maxDistance }));
}

export function angleBetween(tick: Tick, from: Row, to: Row): number {
  return atan2(tick.worldY(to) - tick.worldY(from), tick.worldX(to) - tick.worldX(from));
}

const atNight = { after: [collision], when: during(Phase.night) };

export const fireHarpoons = defineSystem({
  ...atNight,
  name: 'fireHarpoons',
  writes: { harpoon: Harpoon, at: Transform },
  run(rows, { harpoon, at }, tick) {
    for (const row of rows) {
      if (--harpoon.reload[row] > 0) continue;
      harpoon.reload[row] = HARPOON.reload;
      const target = crabNear(tick, tick.worldX(row), tick.worldY(row), HARPOON.range);
      if (target < 0) continue;
      at.rotation[row] = angleBetween(tick, row, target);
      shoot(tick, row, at.rotation[row], { ...HARPOON, damage: HARPOON.damage * boost(tick, 'harpoon') });
    }
  },
});

export const sweepLenses = defineSystem({
  name: 'sweepLenses',
  with: [Lens],
  reads: { parent: Parent },
  writes: { beam: Beam, at: Transform },
  run(rows, { parent, beam, at }, tick) {
    const { lighthouse, phase } = tick.resource(Siege);
    for (const row of rows) {
      const swing = sin((2 * Math.PI * LENS.turnsPerSecond * tick.number) / SECOND + row);
      at.rotation[row] = angleBetween(tick, tick.rowOf(lighthouse), row) + LENS.arc * swing;
      beam.damage[row] = phase === Phase.night ? LENS.damage * boost(tick, 'lens') : 0;
      tick.commands.set(parent.firstChild[row], Sprite, { alpha: Number(phase === Phase.night) });
    }
  },
});

const shell = [Sprite({ frame: 'bomb', zIndex: Z.air }), Trail({ effect: 'trail', rate: 50 })];

export const fireMortars = defineSystem({
  ...atNight,
  name: 'fireMortars',
  writes: { mortar: Mortar, at: Transform },
  run(rows, { mortar, at }, tick) {
    for (const row of rows) {
      if (--mortar.reload[row] > 0) continue;
      // It looks at one spot in each tick, so it most often finds the crabs where they are many.
      const [x, y] = [tick.worldX(row), tick.worldY(row)];
      const angle = tick.random(row) * 2 * Math.PI;
      const distance = MORTAR.nearest + tick.random(row) * (MORTAR.range - MORTAR.nearest);
      const [dx, dy] = [cos(angle) * distance, sin(angle) * distance];
      if (crabNear(tick, x + dx, y + dy, 1) < 0) continue;
      mortar.reload[row] = MORTAR.reload;
      at.rotation[row] = angle;
      const velocity = Velocity({ x: (dx * SECOND) / MORTAR.flight, y: (dy * SECOND) / MORTAR.flight, spin: 8 });
      const radius = MORTAR.radius * boost(tick, 'mortar');
      const blast = Blast({ ticksLeft: MORTAR.flight, radius, damage: MORTAR.damage });
      tick.commands.spawn(Transform({ x, y }), velocity, blast, ...shell);
      tick.commands.emit(Heard.thump({ x, y }));
      effects.burst(tick, 'muzzle', x, y, { scale: 2.5 });
    }
  },
});
