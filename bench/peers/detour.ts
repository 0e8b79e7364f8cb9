// DetourCrowd, from the package recast-navigation.
import * as core from 'recast-navigation';
import * as generators from 'recast-navigation/generators';
import type { Contender } from '../harness/recorder.ts';
import type { Walkers } from './walkers.ts';

type Vector = Record<'x' | 'y' | 'z', number>;

/** The package's own declarations import files without extensions, which NodeNext cannot follow. */
interface Recast {
  init(): Promise<void>;
  generateSoloNavMesh(corners: number[], triangles: number[], config: object): { navMesh?: object; error?: string };
  Crowd: new (
    navMesh: object,
    limits: object,
  ) => {
    addAgent(at: Vector, settings: object): { requestMoveVelocity(velocity: Vector): void; state(): number };
    update(dt: number): void;
  };
}

const { init, generateSoloNavMesh, Crowd } = { ...core, ...generators } as unknown as Recast;

/** Its defaults suit agents with a radius of half a metre. */
const METRES = 1 / 8;
const OBSTACLE_AVOIDANCE = 2;
const MARGIN = 8;

/** The walkers on one open polygon. They are given velocities and no goals, and only `update` is timed. */
export async function detourWalkers(walkers: Walkers): Promise<Contender> {
  await init();
  const greatest = (values: Float32Array): number => values.reduce((most, value) => Math.max(most, value));
  const [low, high] = [-MARGIN, Math.max(greatest(walkers.x), greatest(walkers.y)) * METRES + MARGIN];
  const corners = [low, 0, low, low, 0, high, high, 0, high, high, 0, low];
  const ground = generateSoloNavMesh(corners, [0, 1, 2, 0, 2, 3], { cs: 2, maxEdgeLen: 0, walkableRadius: 0 });
  if (!ground.navMesh) throw new Error(`Recast made no mesh: ${ground.error}`);

  const crowd = new Crowd(ground.navMesh, {
    maxAgents: walkers.count,
    maxAgentRadius: greatest(walkers.radius) * METRES,
  });
  const members = Array.from(walkers.radius, (radius, i) => {
    const at = { x: walkers.x[i] * METRES, y: 0, z: walkers.y[i] * METRES };
    const member = crowd.addAgent(at, { radius: radius * METRES, updateFlags: OBSTACLE_AVOIDANCE });
    member.requestMoveVelocity({ x: walkers.vx[i] * METRES, y: 0, z: walkers.vy[i] * METRES });
    return member;
  });
  const lost = members.filter((member) => member.state() === 0).length;
  if (lost > 0) throw new Error(`DetourCrowd could not place ${lost} walkers on its mesh.`);
  return { name: 'DetourCrowd with avoidance, 1 thread', peer: true, run: () => crowd.update(walkers.dt) };
}
