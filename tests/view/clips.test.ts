import { Animation, Clip, clips, defineGame, framesOf, ScreenTransform, Sprite } from 'shoal-engine';
import { Transform, withDirections } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { FIRST_PICTURE_CELL } from '../../src/features/drawing/view/kernels/format.ts';
import { openLead } from '../effects/support.ts';
import { shoalError, worldOf } from '../support/worlds.ts';

const cells = (count) => ({ width: 8, height: 8, count });
const frames = { four: cells(4), walk: cells(8), die: cells(3) };

/** The cell that is drawn before the first tick and after each, or x for none. At 8 ticks a second. */
async function drawn(frames, frame, animation, ticks) {
  const { world, sprites } = await openLead({ frames: { [frame]: frames[frame] }, tickRate: 8 });
  world.spawn(Transform(), Sprite({ frame }), Animation(animation));
  const cellAfter = (step) => sprites(step).map(({ cell }) => cell - FIRST_PICTURE_CELL)[0] ?? 'x';
  return Array.from({ length: ticks + 1 }, (_, i) => cellAfter(Math.min(i, 1))).join('');
}

describe('played backwards once', () => {
  test('a clip starts at its last cell, and then rests on its first or is destroyed', async () => {
    expect(await drawn(frames, 'four', { fps: -4, loop: false }, 12)).toBe('3332211000000');
    expect(await drawn(frames, 'four', { fps: -4, destroy: true }, 10)).toBe('333221100xx');
  });

  test('it stays at rest through a save', async () => {
    const [world, other] = [await worldOf({ frames }), await worldOf({ frames })];
    const entity = world.spawn(Sprite({ frame: 'four' }), Animation({ fps: -12, loop: false }));
    world.step(30);
    other.load(world.save());
    other.step();
    expect(other.get(entity, Animation).cell === 0).toBe(true);
  });
});

describe("an Aseprite tag's repeat", () => {
  const cell = (x) => ({ frame: { x, y: 0, w: 8, h: 8 }, duration: 125 });
  const tagged = (tag) =>
    framesOf({ frames: [0, 8, 16].map(cell), meta: { frameTags: [{ name: 'tag', from: 0, to: 2, ...tag }] } });

  test.each([
    [{}, '012012012'],
    [{ repeat: '1' }, '012222222'],
    [{ repeat: '2' }, '012012222'],
    [{ repeat: '1', direction: 'pingpong' }, '012222222'],
    // The fourth cell is the middle picture on the way back.
    [{ repeat: '2', direction: 'pingpong' }, '012300000'],
  ])('%j shows %s', async (tag, expected) => {
    expect(await drawn(tagged(tag), 'tag', { cell: 0.5 }, 8)).toBe(expected);
  });

  test('is ignored under the rules of earlier recordings, as is the start of a backward clip', async () => {
    const { lead, world } = await openLead({ frames: tagged({ repeat: '1' }), tickRate: 8 }, { rules: 2 });
    const entities = [{ cell: 0.5 }, { fps: -12, loop: false }].map((each) =>
      world.spawn(Sprite({ frame: 'tag' }), Animation(each)),
    );
    lead.step(1);
    expect(world.get(entities[1], Animation).cell).toBe(0);
    lead.step(3);
    expect(world.get(entities[0], Animation).cell).toBeCloseTo(1.5);
  });
});

describe('a Clip', () => {
  const open = () => worldOf({ frames, plugins: [clips], tickRate: 8 });
  const endings = (world, entity, ticks) =>
    Array.from({ length: ticks }, () => (world.step(), world.get(entity, Clip).ended)).join('');

  test('plays a death in full, whatever cell the walk was on', async () => {
    const world = await open();
    const entity = world.spawn(Sprite({ frame: 'walk' }), Animation({ fps: 8 }), Clip());
    world.step(6);
    world.set(entity, Sprite, { frame: 'die' });
    world.set(entity, Animation, { destroy: true });
    expect([1, 2, 3].map(() => (world.step(), world.isAlive(entity)))).toEqual([true, true, false]);
  });

  test.each([
    [{ fps: 4, loop: false }, '00000111111111'],
    [{ fps: -4, loop: false }, '00000111111111'],
    [{ fps: 4 }, '00000111111222'],
    [{ fps: -4 }, '00000111111222'],
    [{ fps: 0 }, '00000000000000'],
  ])('with %j has ended %s times, and starts over on restart', async (animation, expected) => {
    const world = await open();
    const entity = world.spawn(Sprite({ frame: 'die' }), Animation(animation), Clip());
    expect(endings(world, entity, 14)).toBe(expected);
    world.set(entity, Clip, { restart: true });
    expect(endings(world, entity, 14)).toBe(expected);
  });

  test('keeps the cell that it was spawned on, if it is not to restart', async () => {
    const world = await open();
    const entity = world.spawn(Sprite({ frame: 'walk' }), Animation({ fps: 8, cell: 5 }), Clip({ restart: false }));
    expect(endings(world, entity, 4)).toBe('0011');
  });
});

describe('directions', () => {
  const COMPASS = 'n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw'.split(' ');

  test.each(
    [4, 8, 16].flatMap((around) =>
      [false, true].flatMap((mirrored) => ['down', 'up'].map((yAxis) => [around, mirrored, yAxis])),
    ),
  )('of %i, mirrored: %s, with y %s, the nearest to the heading is drawn', async (around, mirrored, yAxis) => {
    const points = COMPASS.filter((_, i) => i % (16 / around) === 0 && (!mirrored || i <= 8));
    const given = Object.fromEntries(points.map((point) => [`walk_${point}`, cells(2)]));
    const { world, sprites } = await openLead({ frames: withDirections(given) }, { view: { yAxis } });
    const headings = Array.from({ length: 200 }, (_, i) => 0.1 * i - 10.01);
    for (const rotation of headings)
      world.spawn(Transform({ rotation }), Sprite({ frame: 'walk' }), Animation({ cell: 1 }));
    world.spawn(ScreenTransform({ rotation: Math.PI / 2 }), Sprite({ frame: 'walk' }), Animation({ cell: 1 }));

    const nearest = (right, down) => {
      const likeness = Array.from(
        { length: around },
        (_, i) => right * Math.sin((2 * Math.PI * i) / around) - down * Math.cos((2 * Math.PI * i) / around),
      );
      const best = likeness.indexOf(Math.max(...likeness));
      const flips = best >= points.length;
      return { cell: FIRST_PICTURE_CELL + 2 * (flips ? around - best : best) + 1, width: flips ? -8 : 8, angle: 0 };
    };
    const expected = headings.map((angle) => nearest(Math.cos(angle), Math.sin(angle) * (yAxis === 'up' ? -1 : 1)));
    expect(sprites()).toMatchObject([...expected, nearest(0, 1)]);
  });

  test('twenty kinds with four clips of eight cells in eight directions fit ten times over', async () => {
    const names = Array.from({ length: 10 * 20 * 4 }, (_, i) =>
      COMPASS.filter((_, k) => k % 2 === 0).map((point) => `clip${i}/${point}`),
    );
    const { world, sprites } = await openLead({
      frames: withDirections(Object.fromEntries(names.flat().map((name) => [name, cells(8)]))),
    });
    world.spawn(Transform({ rotation: -0.75 * Math.PI }), Sprite({ frame: 'clip799' }), Animation({ cell: 7 }));
    expect(sprites()[0].cell).toBe(FIRST_PICTURE_CELL + 51_200 - 1);
  });

  test('sets are found by their names, and one that is incomplete is refused', () => {
    const named = (...names) => withDirections(Object.fromEntries(names.map((name) => [name, cells(1)])));
    const found = named('Run Left', 'Run Up', 'Run Down', 'Run Right', 'key_up', 'key_down');
    expect([found.Run.directions, found.key]).toEqual([['Run Up', 'Run Right', 'Run Down', 'Run Left'], undefined]);
    expect(() => named('a_n', 'a_w', 'a_s')).toThrow(shoalError('INVALID_ARGUMENT', /"a" has the directions n, w, s/));
    const uneven = { a: { ...cells(2), directions: ['b', 'b', 'c'] }, b: cells(2), c: cells(3) };
    expect(() => defineGame({ frames: uneven })).toThrow(shoalError('INVALID_ARGUMENT', /"count" of 2.*"c"/));
  });
});
