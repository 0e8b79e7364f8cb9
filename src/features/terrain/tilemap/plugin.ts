// Tile maps: cells that are not entities, with a grid of walls and costs. index.ts puts the public methods on this.
import { defineFeature, type Feature } from '../../../core/plugins/feature.ts';
import { ON_CLIENTS } from '../../../core/systems/schedule.ts';
import { tilemapKernels } from '../../../generated/tilemap.ts';
import { pictureFrame } from './art.ts';
import { Grid } from './grid.ts';
import { hitsMemory, tilemapMemory, type TilemapLimits } from './memory.ts';
import { mapReplicator } from './replication.ts';
import { readMap, saveMap, storedParams } from './saving.ts';
import { MapEntity, MapState, writeCommand, type MapForPage } from './state.ts';
import { joinContacts, joinQueries, readHits, saveHits } from './walls.ts';

/** Other features get the `Grid` with `context.get(map.feature)`, and the `MapState` with `simulation.get`. */
export type TilemapFeature = Feature<MapState, Grid> & { readonly limits: TilemapLimits };

export function tilemapFeature(limits: TilemapLimits): TilemapFeature {
  const frames = Array.from({ length: limits.maxPictures }, (_, i) => [pictureFrame(i), { width: 1, height: 1 }]);
  const feature: Feature<MapState, Grid> = defineFeature<MapState, Grid>({
    name: 'tilemap',
    limits,
    components: [MapEntity],
    frames: Object.fromEntries(frames),
    memory: [tilemapMemory, hitsMemory],
    kernels: tilemapKernels,
    attach(context) {
      joinQueries(context);
      return new Grid(context.heap);
    },
    start(simulation) {
      const state = new MapState(simulation, simulation.context.get(feature), limits);
      simulation.paramFilters.push((params) => storedParams(state, params));
      return joinContacts(state);
    },
    steps: [{ name: 'countTick', at: 'end', modes: ON_CLIENTS, run: ({ grid }) => void grid.memory.tick[0]++ }],
    commands: [writeCommand],
    reset(state) {
      state.remove();
      state.grid.memory.revision[0] = state.grid.memory.tick[0] = 0;
    },
    drawing: () => import('./drawing/index.ts'),
    forPage: ({ art, shape, grid }): MapForPage => ({ art, shape, epoch: grid.memory.epoch[0] }),
    replicated: mapReplicator,
    save: (state, out) => ({ ...saveMap(state, out), ...out.sorted(() => saveHits(state, out)) }),
    read(state, stored) {
      const installs = [readMap(state, stored), readHits(state, stored)];
      return () => installs.forEach((install) => install?.());
    },
  });
  return feature as TilemapFeature;
}
