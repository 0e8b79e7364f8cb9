// The lead's part in drawing: for each frame it hides the rows that the page's viewer cannot see, and shades the fog.
import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { packingMemory } from '../../drawing/view/memory.ts';
import { HEIGHT, ITEM_STAMPS, MAX_TEAMS, SHADE_SEEN, WIDTH } from './kernels/format.ts';
import { fogMemory, stampCountOf } from './memory.ts';
import type { Survey } from './survey.ts';

/** How long a cell takes from unexplored to seen. That hides the steps in which the planes change. */
const FADE_SECONDS = 0.25;

export class Fog {
  private readonly memory: Views<typeof fogMemory>;
  private viewer: number | null = null;
  private shadedEpoch = -1;
  private shadedTick = 0;

  constructor(readonly survey: Survey) {
    this.memory = survey.simulation.context.heap.get(fogMemory);
  }

  /** A team that the game does not have is shown only what has no `Sight`. */
  hide(team: number | null): void {
    const viewer = team === null ? null : Math.min(team, MAX_TEAMS);
    const { kernels, simulation } = this.survey;
    const { heap, table } = simulation.context;
    if (viewer !== null) {
      simulation.pool.run(kernels.hideUnseen, Math.ceil(table.rowCount / CHUNK_ROWS), table.rowCount, 1 << viewer);
      this.shade(viewer);
    } else if (this.viewer !== null) {
      heap.get(packingMemory).hidden.fill(0);
    }
    this.viewer = viewer;
    this.memory.viewer[0] = viewer === null ? 0 : viewer + 1;
  }

  hides(x: number, y: number): boolean {
    return this.viewer !== null && this.survey.kernels.teamsSeeing(1 << this.viewer, x, y) === 0;
  }

  /** The fog fades only while one viewer watches time pass. Otherwise it is shown as it is. */
  private shade(viewer: number): void {
    const { kernels, simulation, epoch, memory } = this.survey;
    const seconds = (simulation.tickNumber - this.shadedTick) * simulation.context.schema.dt;
    const fades = seconds > 0 && viewer === this.viewer && epoch === this.shadedEpoch;
    const step = Math.ceil(SHADE_SEEN * (fades ? Math.min(seconds / FADE_SECONDS, 1) : 1));
    const stamps = stampCountOf(memory.shape[WIDTH], memory.shape[HEIGHT]);
    simulation.pool.run(kernels.shadeFog, Math.ceil(stamps / ITEM_STAMPS), stamps, viewer, step);
    this.shadedTick = simulation.tickNumber;
    // A new map's first sight comes a tick after the map, and should not fade in.
    this.shadedEpoch = this.survey.nextLine < 0 && !this.survey.isFed ? -1 : epoch;
  }
}
