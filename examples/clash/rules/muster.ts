// Draws up an army in regiments: ranks of pikes, and behind each a rank of bows with horse among them.
import { Agent, Animation, childOf, circle, Clip, Flash, Material, MinimapDot, MoveTo, Sight } from 'shoal-engine';
import { SortByY, Sprite, Target, Transform, type Part, type World } from 'shoal-engine';
import { FEET, TEAM_TINTS } from '../pictures.ts';
import { Battle, BOW, HORSE, KINDS, layerOf, layersOf, PIKE, SIDES, SIGHT, Soldier, spacingOf } from './battle.ts';

function kitOf(team: number, kind: number): Part[] {
  const { figure, radius, mass, notice } = KINDS[kind];
  return [
    SIDES[team](),
    circle({ radius, layer: layerOf(team, kind), mask: 0 }),
    Agent({ team, mass }),
    Sight({ team, range: SIGHT }),
    Target({ mask: layersOf(1 - team), range: notice }),
    Sprite({ frame: `${figure}-stand`, anchorY: FEET }),
    Material({ a: team }),
    Clip(),
    Flash({ seconds: 0 }),
    SortByY(),
    MinimapDot({ tint: TEAM_TINTS[team], size: 1.6, zIndex: 2 }),
  ];
}

/** `front` is how far the army stands from the middle of the field. */
export function muster(world: World, team: number, front: number): void {
  const { size, width, height } = world.resource(Battle);
  const abreast = 1 + 3 * Math.max(1, Math.round(Math.sqrt(size) / 30));
  const kinds = Array.from({ length: abreast * 2 * Math.ceil(abreast / 7) }, (_, i) =>
    Math.floor(i / abreast) % 2 === 0 ? PIKE : (i % abreast) % 3 === 0 ? HORSE : BOW,
  );
  // A regiment of horse has half as many soldiers, so that it takes the same ground.
  const shares = kinds.map((kind) => (kind === HORSE ? 1 : 2));
  const perShare = size / shares.reduce((sum, share) => sum + share, 0);
  const pitchY = (0.8 * height) / abreast;
  const frontage = Math.min(pitchY - 36, 2 * Math.sqrt(perShare) * spacingOf(PIKE));
  const pitchX = (2 * perShare * spacingOf(PIKE) * spacingOf(PIKE)) / frontage + 56;
  const [back, facing] = team === 0 ? [-1, 0] : [1, Math.PI];
  let sharesSoFar = 0;

  kinds.forEach((kind, regiment) => {
    const count = Math.round((sharesSoFar + shares[regiment]) * perShare) - Math.round(sharesSoFar * perShare);
    sharesSoFar += shares[regiment];
    const [kit, spacing, { health, speed, reload }] = [kitOf(team, kind), spacingOf(kind), KINDS[kind]];
    const files = Math.round(frontage / spacing);
    for (let i = 0; i < count; i++) {
      const x = width / 2 + back * (front + Math.floor(regiment / abreast) * pitchX + Math.floor(i / files) * spacing);
      const y =
        height / 2 + ((regiment % abreast) - (abreast - 1) / 2) * pitchY + ((i % files) - (files - 1) / 2) * spacing;
      const soldier = world.spawn(
        Transform({ x: x + 3 * world.random(), y: y + 3 * world.random(), rotation: facing }),
        MoveTo({ x, y, speed }),
        Soldier({ kind, regiment, health, facing, reload: Math.floor(world.random() * reload) }),
        Animation({ fps: 10 + 3 * world.random() }),
        ...kit,
      );
      if (i !== Math.floor(count / 2)) continue;
      const banner = Sprite({ frame: 'banner', anchorY: FEET, zIndex: 1 });
      world.spawn(Transform(), childOf(soldier), banner, Animation({ fps: 8 }), Material({ a: team }));
    }
  });
  world.resource(Battle).living[team] = size;
}
