// The agents' phases, which are steps of the system `collision`.
//   1. Before the index is built, each agent gets a body, and walls stop the long steps (kernels/bodies.ts).
//   2. The moving index yields the pairs that overlap (kernels/search.ts), whose pushes are summed (kernels/pushes.ts).
//   3. Each agent moves by its sums (kernels/move.ts), as far as the walls let it (kernels/travel.ts).
import { Filter } from '../../../core/entities/filter.ts';
import { SLICES, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { agentsKernels, type AgentsKernels } from '../../../generated/agents.ts';
import type { Collision } from '../collision/collision.ts';
import { ALL_LAYERS, Collider } from '../collision/components.ts';
import { PairTasks } from '../collision/pair-tasks.ts';
import { MIN_FORKED_COLLIDERS, type Group } from '../collision/spatial-index.ts';
import { Transform } from '../movement/components.ts';
import type { Walls } from '../walls/index.ts';
import { Agent } from './components.ts';
import * as format from './kernels/format.ts';
import { agentsMemory } from './memory.ts';
import { misuseOf } from './misuse.ts';

const MOVED = [Transform];
const AGENT = [Agent];
/** An agent's reach for walls, with its step and its pushes, is typically this many radii. */
const WALL_REACH = 1.5;
/** With fewer agents for each static, the table of lone walls would cost more to fill than it saves in a tick. */
const AGENTS_PER_LISTED_WALL = 8;

/** Whether a group may have a member in one of these layers. */
const hasAny = ({ members, anyFilter }: Group, layers: number): boolean =>
  members > 0 && (((anyFilter & ALL_LAYERS) | format.NO_LAYER) & layers) !== 0;

export class Crowd {
  private readonly kernels: AgentsKernels;
  private readonly memory: Views<typeof agentsMemory>;
  private readonly agents: Filter;
  private readonly colliders: Filter;
  private readonly tasks: PairTasks;
  /** The version of the statics that the table of lone walls shows. */
  private listedVersion = -1;

  constructor(
    private readonly simulation: Simulation,
    private readonly collision: Collision,
    private readonly walls: Walls,
  ) {
    const { heap, table } = collision;
    this.kernels = heap.kernelsOf(agentsKernels);
    this.memory = heap.get(agentsMemory);
    this.agents = new Filter(heap, table, this.memory.filter).write({ all: [Transform, Collider, Agent] });
    this.colliders = new Filter(heap, table, this.memory.colliders).write({ all: [Transform, Collider] });
    this.tasks = new PairTasks(heap, 2);
    collision.movement.recordPathsOf(Agent);
    collision.moving.pairsAllLayers = true;
  }

  beforeIndex(): void {
    const { kernels, collision } = this;
    const { pool, table } = collision;
    const { header } = this.memory;
    header.fill(0);
    if (this.agents.listChunks(SYSTEM_CHUNK_ROWS) === 0) return;
    pool.inline = collision.moving.count < MIN_FORKED_COLLIDERS;
    pool.run(kernels.makeBodies, SLICES * this.colliders.listChunks(SYSTEM_CHUNK_ROWS), table.rowCount);
    pool.inline = false;
    if (header[format.HEADER_MISUSED] > 0) throw misuseOf(table, header[format.HEADER_MISUSED] - 1);
    if (header[format.HEADER_ANY_STOPPED]) this.simulation.freshness.wrote(MOVED, AGENT);
  }

  afterIndex(): void {
    const { pool, table, moving } = this.collision;
    if (this.memory.header[format.HEADER_AGENT_LAYERS] === 0 || moving.count === 0) return;
    pool.inline = moving.count < MIN_FORKED_COLLIDERS;
    this.sumPushes();
    this.prepareWalls();
    const slices = SLICES * this.agents.listChunks(SYSTEM_CHUNK_ROWS);
    pool.run(this.kernels.moveAgents, slices, table.rowCount, Number(this.simulation.isClient));
    pool.inline = false;
  }

  private readonly hasAgents = (group: Group): boolean => hasAny(group, this.memory.header[format.HEADER_AGENT_LAYERS]);

  private readonly canPush = (a: Group, b: Group): boolean => {
    const { header } = this.memory;
    const pushers = header[format.HEADER_AGENT_LAYERS] | header[format.HEADER_SOLID_LAYERS];
    return (this.hasAgents(a) && hasAny(b, pushers)) || (this.hasAgents(b) && hasAny(a, pushers));
  };

  private readonly typicalReach = (): number => {
    const [largest] = this.collision.moving.groups.filter(this.hasAgents).sort((a, b) => b.members - a.members);
    return WALL_REACH * (largest?.reach[0] ?? 0);
  };

  private prepareWalls(): void {
    const { moving, statics, staticsVersion } = this.collision;
    this.walls.prepare(this.typicalReach, moving.count);
    if (this.listedVersion === staticsVersion) return;
    const reach = statics.count * AGENTS_PER_LISTED_WALL < moving.count ? this.typicalReach() : 0;
    const isListed = reach > 1e-30 && reach < 1e30;
    if (isListed) this.kernels.listLoneWalls(reach);
    else this.memory.tableScale[0] = 0;
    this.listedVersion = isListed ? staticsVersion : -1;
  }

  private sumPushes(): void {
    const { kernels, tasks } = this;
    const { pool, moving } = this.collision;
    const { groups } = moving;
    let stripes = 0;
    for (let i = 0; i < groups.length; i++) {
      stripes += this.memory.stripes[i] = this.hasAgents(groups[i]) ? kernels.stripesOfEachParity(groups[i].id) : 0;
    }
    pool.run(kernels.partStripe, stripes, 0);
    pool.run(kernels.partStripe, stripes, 1);
    tasks.listAcross(groups, this.canPush);
    pool.run(kernels.partGroups, tasks.items, tasks.count);
  }
}
