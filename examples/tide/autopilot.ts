// A scripted keeper for the tests and the benchmark. It plays as a person would: by the stick, the buttons, pointing and the menus.
import { cos, sin, type Entity, type Input, type World } from 'shoal-engine';
import { PRICES, TOOLS, type Tool } from './rules/buildings.ts';
import { Pearl } from './rules/deaths.ts';
import { HORN } from './rules/keepers.ts';
import { Build, BUILDING, CELL, Choose, CRAB, map, paths, Phase, Proceed, SECOND, Siege } from './rules/siege.ts';
import { UPGRADES } from './rules/upgrades.ts';

type Point = { x: number; y: number };
type Moves = Generator<Omit<Input, 'sequenceId'>, void, void>;

const FAVOURITES = ['mortar', 'lens', 'wall', 'harpoon', 'lighthouse', 'pearl', 'keeper'];
/** In cells from the lighthouse. */
const WALL_RING = 5;
/** Degrees around the lighthouse, beginning in the west, where the first crabs come from. */
const turns = (count: number): number[] => Array.from({ length: count }, (_, i) => 180 + ((i * 137.5) % 360));
const TOWERS = turns(60).map((degrees, i) => {
  const kind = (['lens', 'harpoon', 'mortar', 'lens', 'mortar'] as const)[i % 5];
  return { kind, degrees: i < 3 ? 180 + 20 * (i - 1) : degrees, ring: kind === 'mortar' ? 2.8 : 3.9 };
});

const distanceOf = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));

class Pilot {
  constructor(private readonly world: World) {}

  private get at(): Point {
    return this.world.worldPosition(this.world.resource(Siege).keepers[0] as Entity);
  }

  /** The middle of the cell at this angle and distance from the lighthouse. */
  private cellAt(degrees: number, ring: number): Point {
    const { world } = this;
    const centre = world.worldPosition(world.resource(Siege).lighthouse);
    const angle = (degrees * Math.PI) / 180;
    const [x, y] = [centre.x + cos(angle) * ring * CELL, centre.y + sin(angle) * ring * CELL];
    const [cellX, cellY] = [map.cellX(world, x, y), map.cellY(world, x, y)];
    return { x: map.centerX(world, cellX, cellY), y: map.centerY(world, cellX, cellY) };
  }

  private *walk(to: Point, within = 12): Moves {
    const isClear = paths.lineOfSight(this.world, this.at, to, { radius: 20 });
    for (const point of (isClear ? null : paths.findPath(this.world, this.at, to, { radius: 22 })) ?? [to]) {
      for (let patience = 3 * SECOND; patience > 0 && distanceOf(this.at, point) > 12; patience--) {
        if (distanceOf(this.at, to) < within) return;
        const [{ x, y }, length] = [this.at, distanceOf(this.at, point)];
        yield { moveX: (point.x - x) / length, moveY: (point.y - y) / length };
      }
    }
  }

  private *put(tool: Tool, place: Point): Moves {
    const { world } = this;
    if (world.resource(Siege).pearls < PRICES[tool] || world.overlap({ ...place, mask: BUILDING }).length > 0) return;
    const [x, y] = [map.cellX(world, place.x, place.y), map.cellY(world, place.x, place.y)];
    world.emit(Build({ tool: TOOLS.indexOf(tool), x, y }));
    yield {};
  }

  /** Goes from each pearl to the nearest other, until `seconds` of the day are left. */
  private *gather(seconds: number): Moves {
    const { world } = this;
    while (world.resource(Siege).ticksLeft > seconds * SECOND) {
      const pearls = [...world.query({ all: [Pearl] })].map((row) => world.worldPosition(world.entityAt(row)));
      const [nearest] = pearls.sort((a, b) => distanceOf(a, this.at) - distanceOf(b, this.at));
      if (!nearest) return;
      yield* this.walk(nearest, 380);
      yield {};
    }
  }

  *day(): Moves {
    const { night } = this.world.resource(Siege);
    yield* this.gather(20);
    for (let i = 0; i < 360 && night > 0; i += 4) yield* this.put('wall', this.cellAt(i, WALL_RING));
    for (const { kind, degrees, ring } of TOWERS) yield* this.put(kind, this.cellAt(degrees, ring));
    this.world.emit(Proceed({ from: Phase.day }));
  }

  /** Stays inside the wall, facing the nearest crab. It repairs, and sounds the horn when that is near. */
  *night(): Moves {
    const { world } = this;
    const centre = world.worldPosition(world.resource(Siege).lighthouse);
    for (;;) {
      const crab = world.nearest({ x: centre.x, y: centre.y, mask: CRAB, maxDistance: 20 * CELL });
      const { x, y } = crab ? world.worldPosition(crab) : this.at;
      const share = Math.min(((WALL_RING - 1) * CELL) / distanceOf({ x, y }, centre), 1);
      yield* this.walk({ x: centre.x + (x - centre.x) * share, y: centre.y + (y - centre.y) * share }, CELL);
      if (crab && distanceOf({ x, y }, this.at) < HORN.radius / 2) yield { buttons: world.button('horn') };
      for (let i = 0; i < SECOND / 2; i++) yield { buttons: world.button('repair') };
    }
  }

  *dawn(): Moves {
    const ranks = [...this.world.resource(Siege).offers].map((offer) => FAVOURITES.indexOf(UPGRADES[offer].id));
    this.world.emit(Choose({ offer: ranks.indexOf(Math.min(...ranks)) }));
    yield {};
  }
}

/** Returns a function that plays one tick of a local game. */
export function autopilot(world: World): () => void {
  const pilot = new Pilot(world);
  let [phase, moves]: [number, Moves | undefined] = [-1, undefined];
  return () => {
    if (phase !== world.resource(Siege).phase) {
      ({ phase } = world.resource(Siege));
      if (phase === Phase.title) world.emit(Proceed({ from: phase }));
      moves = { [Phase.day]: pilot.day, [Phase.night]: pilot.night, [Phase.dawn]: pilot.dawn }[phase]?.call(pilot);
    }
    world.inputToSlot(0, { sequenceId: world.tick & 0xffff, buttons: 0, ...moves?.next().value });
    world.step();
  };
}
