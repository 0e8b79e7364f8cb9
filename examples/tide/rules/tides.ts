// When and where crabs come out of the sea. A night keeps its number of them alive, so each that falls is replaced.
import { defineComponent, defineSerialSystem, intField, Lifetime, MinimapDot, Navigate, Sprite } from 'shoal-engine';
import { Transform, type Part, type Row, type World } from 'shoal-engine';
import { Z } from '../pictures.ts';
import { KING, partsOf, titleCrabs } from './crabs.ts';
import { during, USUAL_HORDE, Heard, Phase, SECOND, Siege } from './siege.ts';

/**
 * `share` is of the horde, and `vigour` multiplies the crabs' health. `runners` and `ironbacks` are shares of the
 * crabs, and `pearls` is the chance that one drops.
 */
export const NIGHTS = [
  { daySeconds: 60, seconds: 70, share: 0.03, vigour: 1, runners: 0, ironbacks: 0, kings: 0, pearls: 1 / 200 },
  { daySeconds: 40, seconds: 85, share: 0.08, vigour: 1, runners: 0.1, ironbacks: 0, kings: 1, pearls: 1 / 480 },
  { daySeconds: 40, seconds: 100, share: 0.2, vigour: 1.1, runners: 0.1, ironbacks: 0.02, kings: 2, pearls: 1 / 1100 },
  { daySeconds: 40, seconds: 115, share: 0.45, vigour: 1.4, runners: 0.1, ironbacks: 0.03, kings: 4, pearls: 1 / 1600 },
  { daySeconds: 45, seconds: 145, share: 1, vigour: 1.8, runners: 0.1, ironbacks: 0.04, kings: 8, pearls: 1 / 5000 },
];
const RISING_TICKS = 12 * SECOND;
const CRABS_PER_DOT = 3000;

/** A stretch of sea that crabs come from, on its night and all later ones. */
export const Surf = defineComponent('Surf', { width: 0, height: 0, night: intField() });

const dot = MinimapDot({ size: 1.5, tint: 0xff5a3c });
const scout = [
  Navigate({ speed: 420, agility: 0.15 }),
  Sprite({ frame: 'scuttler', width: 40, alpha: 0.5, zIndex: Z.pearl }),
  MinimapDot({ size: 2.5, tint: 0xff5a3c }),
  Lifetime({ seconds: 9, fade: 1 }),
];

/** Returns a function that picks a place in tonight's surf, evenly by area. */
function surfPlaces(world: World, night: number): () => Part {
  const surf = world.columns(Surf);
  const rows = [...world.query({ all: [Surf] })].filter((row) => surf.night[row] <= night);
  const areaOf = (row: Row): number => surf.width[row] * surf.height[row];
  const total = rows.reduce((sum, row) => sum + areaOf(row), 0);
  return () => {
    let left = world.random() * total;
    const row = rows.find((each) => (left -= areaOf(each)) <= 0) ?? rows[0];
    const centre = world.worldPosition(world.entityAt(row));
    const x = centre.x + (world.random() - 0.5) * surf.width[row];
    const y = centre.y + (world.random() - 0.5) * surf.height[row];
    return Transform({ x, y });
  };
}

export const flood = defineSerialSystem({
  name: 'flood',
  when: during(Phase.title, Phase.night),
  run(world) {
    const siege = world.resource(Siege);
    const isTitle = siege.phase === Phase.title;
    const { seconds, share, vigour, runners, ironbacks, kings } = NIGHTS[isTitle ? 2 : siege.night];
    const wanted = isTitle ? titleCrabs(world) : Math.round(share * siege.horde);
    const count = Math.min(wanted - siege.living, Math.ceil(wanted / (isTitle ? SECOND / 2 : RISING_TICKS)));
    const horde = isTitle ? Math.max(5 * wanted, USUAL_HORDE / 2) : siege.horde;
    const place = surfPlaces(world, isTitle ? 3 : siege.night);
    const kinds = ['runner', 'ironback', 'scuttler'] as const;
    const parts = kinds.map((kind) => partsOf(kind, USUAL_HORDE / horde, vigour));
    for (let i = 0; i < count; i++, siege.living++) {
      const luck = world.random();
      const crab = world.spawn(place(), ...parts[luck < runners ? 0 : luck < runners + ironbacks ? 1 : 2]);
      if (world.random() < CRABS_PER_DOT / horde) world.add(crab, dot);
    }

    // Kings come at even times, the last with half of the night to go.
    const gap = Math.floor((seconds * SECOND) / (2 * kings + 1));
    const passed = seconds * SECOND - siege.ticksLeft;
    if (isTitle || passed === 0 || passed % gap !== 0 || passed > kings * gap) return;
    world.spawn(place(), KING());
    world.emit(Heard.roar());
    siege.living++;
  },
});

/** By day, ghosts of crabs show the way that the real ones will take. */
export const foretell = defineSerialSystem({
  name: 'foretell',
  when: during(Phase.day),
  run(world) {
    const { night } = world.resource(Siege);
    if (world.tick % Math.ceil(10 / (night + 1)) === 0) world.spawn(surfPlaces(world, night)(), ...scout);
  },
});
