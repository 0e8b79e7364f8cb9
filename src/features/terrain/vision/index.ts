// The plugin `vision`, and its public methods.
import { checkFinite, checkFlag, checkInteger, checkKeys, refuse } from '../../../core/checks.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { ON_CLIENTS } from '../../../core/systems/schedule.ts';
import { visionKernels, type VisionKernels } from '../../../generated/vision.ts';
import { checkTint } from '../../drawing/view/components.ts';
import { WorldTransform } from '../../physics/hierarchy/components.ts';
import { contextOf, type Tilemap, type WorldOrTick } from '../tilemap/index.ts';
import { Sight } from './components.ts';
import { Fog } from './fog.ts';
import { MAX_TEAMS } from './kernels/format.ts';
import type { FogLook } from './look.ts';
import { fogMemory, visionMemory, type VisionLimits } from './memory.ts';
import { visibilityIn } from './replication.ts';
import { readSight, saveSight } from './saving.ts';
import { Survey } from './survey.ts';

/** What `vision` takes. */
export interface VisionOptions extends FogLook {
  /** How many teams there are, up to 15. They count from 0. The default is 2. */
  teams?: number;
  /** Whether the map's walls block sight. The default is false. */
  walls?: boolean;
}

/** Fog of war over a tile map, to list under `plugins`. Positions are in the world, and nothing off the map is seen. */
export interface Vision extends Plugin {
  /** Whether a team sees a point now. The answer is at most 15 ticks old. */
  sees(from: WorldOrTick, team: number, x: number, y: number): boolean;
  /** Whether a team has seen a point at any time since the map was made. */
  explored(from: WorldOrTick, team: number, x: number, y: number): boolean;
}

const OPTION_KEYS = ['teams', 'walls', 'tint', 'exploredAlpha', 'unexploredAlpha', 'zIndex'];

function limitsOf(map: Tilemap, { teams = 2, walls = false }: VisionOptions): VisionLimits {
  if (map?.name !== 'tilemap' || !map.feature) refuse('the first argument of vision', 'what tilemap returns', map);
  checkFlag('"walls"', walls);
  const { maxWidth, maxHeight, maxCells } = map.feature.limits;
  return { teams: checkInteger('"teams"', teams, 1, MAX_TEAMS), walls, maxWidth, maxHeight, maxCells };
}

function lookOf({ tint = 0, exploredAlpha = 0.55, unexploredAlpha = 1, zIndex = 1e6 }: FogLook): Required<FogLook> {
  for (const [name, alpha] of Object.entries({ exploredAlpha, unexploredAlpha })) {
    if (checkFinite(`"${name}"`, alpha) < 0 || alpha > 1) refuse(`"${name}"`, 'from 0 to 1', alpha);
  }
  checkTint('"tint"', tint);
  return { tint, exploredAlpha, unexploredAlpha, zIndex: checkFinite('"zIndex"', zIndex) };
}

/** Makes the plugin that keeps what each team's entities with `Sight` see of a map, and draws the fog. */
export function vision(map: Tilemap, options: VisionOptions = {}): Vision {
  const limits = limitsOf(map, checkKeys('vision', options, OPTION_KEYS));
  const look = lookOf(options);
  const feature = defineFeature<Fog, VisionKernels>({
    name: 'vision',
    requires: [map],
    limits,
    components: [Sight],
    memory: [visionMemory, fogMemory],
    kernels: visionKernels,
    attach: ({ heap }) => heap.kernelsOf(visionKernels),
    start: (simulation) => new Fog(new Survey(simulation, simulation.get(map.feature), limits)),
    // At the start, so that what a viewer's last tick brings, such as its death, is still seen.
    steps: [
      {
        name: 'survey',
        at: 'start',
        modes: ON_CLIENTS,
        whilePaused: true,
        reads: [WorldTransform],
        run: ({ survey }) => survey.advance(),
      },
    ],
    reset: ({ survey }) => survey.reset(),
    save: ({ survey }, out) => saveSight(survey, out),
    read: ({ survey }, stored) => readSight(survey, stored),
    visibility: ({ survey }) => visibilityIn(survey),
    packing: { hide: (fog, viewer) => fog.hide(viewer), hides: (fog, x, y) => fog.hides(x, y) },
    drawing: async () => (await import('./drawing.ts')).drawingOf(look),
  });

  const asking =
    (kernel: 'teamsSeeing' | 'teamsHavingExplored'): Vision['sees'] =>
    (from, team, x, y) => {
      const asked = 1 << checkInteger('the team', team, 0, limits.teams - 1);
      return contextOf(from).get(feature)[kernel](asked, checkFinite('x', x), checkFinite('y', y)) !== 0;
    };
  return Object.assign(feature, { sees: asking('teamsSeeing'), explored: asking('teamsHavingExplored') });
}
