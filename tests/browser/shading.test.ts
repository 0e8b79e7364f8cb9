// Lights, materials, decals, bands and late textures. They share one page, which takes longer to start than they do to run.
import { describe, expect, test } from 'vitest';
import { isNear } from '../support/browser.ts';
import { BLACK, BLUE, channelsOf, GREEN, RED, useShaded, WHITE, YELLOW } from './shaded.ts';

const { show, after, run, warnings } = useShaded();
const quarters = (picture, x, y, gap = 5) =>
  [-gap, gap].flatMap((dy) => [-gap, gap].map((dx) => picture.at(x + dx, y + dy)));
const seeded = (seed) => () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const worst = (gaps) => gaps.reduce((most, gap) => Math.max(most, gap));

describe('lights', () => {
  const litRoom = ({ world, map, Transform, Sprite, Light, AmbientLight, ShadowCaster }, given) => {
    const { lights = [], ambient = { intensity: 0 }, walls, casters = [] } = given;
    world.spawn(Transform({ x: 80, y: 60 }), Sprite({ width: 2000, zIndex: -5 }), AmbientLight(ambient));
    for (const { x, y, rotation, ...light } of lights) world.spawn(Transform({ x, y, rotation }), Light(light));
    for (const { x, y, rotation, ...size } of casters) world.spawn(Transform({ x, y, rotation }), ShadowCaster(size));
    if (walls) map.create(world, { width: 30, height: 12, tileSize: 10, x: -100, wallColor: null });
    for (const [x, y] of walls ?? []) map.setWall(world, x + 10, y, true);
  };

  test('point and cone lights add to the ambient light as a plain sum says', async () => {
    const random = seeded(5);
    const lights = Array.from({ length: 300 }, (_, i) => ({
      ...{ x: 400 * random() - 120, y: 300 * random() - 90, rotation: 7 * random(), angle: random() },
      ...{ radius: 30 + 40 * random(), intensity: 0.3 * random(), falloff: 1 + 2 * random() },
      ...{ tint: Math.floor(random() * 2 ** 24), spread: i % 2 ? 2 * Math.PI : 1 + 4 * random() },
    }));
    const picture = await show(litRoom, { lights, ambient: { tint: 0x204060, intensity: 0.5 } });
    const gaps = picture.gapsFrom((x, y) => {
      const sum = [0x20, 0x40, 0x60].map((value) => value / 510);
      for (const light of lights) {
        const left = 1 - Math.hypot(x - light.x, y - light.y) / light.radius;
        if (left <= 0) continue;
        // At the tip of a cone, the rasteriser's rounding decides the angle.
        if (light.spread < 6 && (1 - left) * light.radius < 2) return undefined;
        const off = Math.acos(Math.cos(Math.atan2(y - light.y, x - light.x) - light.rotation - light.angle));
        const edge = light.spread > 6 ? 0 : Math.min(Math.max((off / (light.spread / 2) - 0.6) / 0.4, 0), 1);
        const strength = light.intensity * left ** light.falloff * (1 - edge * edge * (3 - 2 * edge));
        channelsOf(light.tint).forEach((value, k) => (sum[k] += (value / 255) * strength));
      }
      return sum;
    });
    expect(worst(gaps)).toBeLessThan(5);
  });

  const WALLS = [
    [5, 3],
    [5, 4],
    [10, 7],
    [11, 7],
    [7, 9],
    [-3, 6],
  ];
  const CASTERS = [
    { x: 110, y: 30, width: 16, round: true },
    { x: 40, y: 85, width: 24, height: 6, rotation: 0.6 },
  ];
  const isSolid = (x, y) =>
    WALLS.some(([cellX, cellY]) => Math.floor(x / 10) === cellX && Math.floor(y / 10) === cellY) ||
    Math.hypot(x - 110, y - 30) < 8 ||
    (Math.abs((x - 40) * Math.cos(0.6) + (y - 85) * Math.sin(0.6)) < 12 &&
      Math.abs((y - 85) * Math.cos(0.6) - (x - 40) * Math.sin(0.6)) < 3);

  test.each([
    ['in view', { x: 80, y: 55 }],
    ['out of view, behind a wall that is too', { x: -70, y: 62 }],
    ['above the walls', { x: 80, y: 55, height: 3 }],
  ])('walls and casters stop a light %s where a plain ray says', async (_, light) => {
    const lights = [{ ...light, radius: 300, falloff: 0, softness: 0 }];
    const picture = await show(litRoom, { lights, walls: WALLS, casters: CASTERS });
    /** Whether anything lies on this share of the way back to the light. */
    const isBlocked = (x, y, share) => {
      const steps = Math.hypot(x - light.x, y - light.y);
      for (let i = 0; i <= steps * share; i++) {
        if (isSolid(x + ((light.x - x) * i) / steps, y + ((light.y - y) * i) / steps)) return true;
      }
      return false;
    };
    const [full, none] = light.height ? [0.5 / light.height, 1 / light.height] : [1, 1];
    const seen = [0, 0];
    // Only where all the pixels around agree, since edges are soft.
    const gaps = picture.gapsFrom((x, y) => {
      if ((x + y) % 3 !== 0) return undefined;
      const around = [-3, 0, 3].flatMap((dx) => [-3, 0, 3].map((dy) => [x + dx, y + dy]));
      if (around.some((point) => isSolid(...point))) return undefined;
      const isDark = around.every((point) => isBlocked(...point, full * 0.9 + (light.height ? 0 : 0.1)));
      if (!isDark && around.some((point) => isBlocked(...point, none))) return undefined;
      seen[Number(isDark)]++;
      return isDark ? [0, 0, 0] : [1, 1, 1];
    });
    expect(Math.min(...seen)).toBeGreaterThan(light.height ? 0 : 300);
    expect(worst(gaps)).toBeLessThan(12);
    if (light.height) expect([picture.at(55, 40), picture.at(110, 30)]).toEqual([WHITE, WHITE]);
  });

  test('a penumbra widens with the distance from the wall, and a new wall casts a shadow at once', async () => {
    const lights = [{ x: 10, y: 60, radius: 400, falloff: 0, softness: 5 }];
    const picture = await show(litRoom, { lights, walls: [6, 7, 8, 9, 10, 11].map((y) => [4, y]) });
    const penumbraAt = (x) =>
      Array.from({ length: 120 }, (_, y) => picture.at(x, y) & 255).filter((v) => v > 12 && v < 243).length;
    expect(penumbraAt(150)).toBeGreaterThan(2.5 * penumbraAt(60));
    expect(picture.at(150, 20)).toBe(WHITE);
    await run(() => app.send(SetWall({ x: 19, y: 3 })));
    expect((await after(1)).at(120, 25)).toBe(BLACK);
  });

  test('a light in a wall shines out of it, and one without shadows through all', async () => {
    const light = { x: 55, y: 35, radius: 300, falloff: 0 };
    const inWall = await show(litRoom, { lights: [light], walls: WALLS });
    const through = await show(litRoom, { lights: [{ ...light, shadows: false }], walls: WALLS });
    expect([inWall.at(20, 35), inWall.at(143, 100), through.at(143, 100)]).toEqual([WHITE, BLACK, WHITE]);
  });

  test('what glows keeps its colours and its place in the order, and all else in the world is dimmed', async () => {
    const picture = await show(
      ({ world, map, fx, marks, Transform, Sprite, Glow, AmbientLight, ScreenTransform }) => {
        world.spawn(AmbientLight({ tint: 0x404040 }));
        world.spawn(Transform({ x: 20, y: 20 }), Sprite({ width: 20, tint: 0xff0000 }), Glow());
        world.spawn(Transform({ x: 30, y: 20 }), Sprite({ width: 20, tint: 0xff0000, zIndex: 1 }));
        world.spawn(Transform({ x: 60, y: 20 }), Sprite({ tint: 0xff0000, additive: true }));
        world.spawn(ScreenTransform({ x: 80, y: 20 }), Sprite({ tint: 0xff0000 }));
        fx.burst(world, 'bright', 100, 20);
        fx.burst(world, 'dim', 120, 20);
        marks.stamp(world, 'spot', 140, 20);
        map.create(world, { width: 16, height: 12, tileSize: 10, wallColor: 0xff0000 });
        map.setWall(world, 15, 2, true);
      },
      undefined,
      1,
    );
    const DIM = 0x400000;
    expect([15, 25, 60, 80, 100, 120, 140, 155].map((x) => picture.at(x, 21))).toEqual([
      RED,
      DIM,
      RED,
      RED,
      RED,
      DIM,
      DIM,
      DIM,
    ]);
  });
});

describe('materials', () => {
  test('sprites keep their order across materials, and each gets its own four numbers', async () => {
    const random = seeded(9);
    const sprites = Array.from({ length: 9000 }, (_, i) => ({
      ...{ x: Math.floor(160 * random()), y: Math.floor(120 * random()), zIndex: Math.floor(3 * random()) },
      numbers: i % 3 ? { a: random(), b: random(), c: random(), d: 0.5 + random() / 2 } : undefined,
    }));
    const picture = await show(({ world, Transform, Sprite, Material }, sprites) => {
      for (const { x, y, zIndex, numbers } of sprites) {
        world.spawn(Transform({ x, y }), Sprite({ width: 4, zIndex }), ...(numbers ? [Material(numbers)] : []));
      }
    }, sprites);
    const twin = new Map();
    for (const { x, y, numbers: { a, b, c, d } = { a: 1, b: 1, c: 1, d: 1 } } of sprites.sort(
      (p, q) => p.zIndex - q.zIndex,
    )) {
      for (let i = 0; i < 16; i++) {
        const key = [x - 1.5 + (i % 4), y - 1.5 + (i >> 2)].join();
        twin.set(
          key,
          [a, b, c].map((value, k) => value * d + (twin.get(key)?.[k] ?? 0) * (1 - d)),
        );
      }
    }
    expect(worst(picture.gapsFrom((x, y) => twin.get([x, y].join()) ?? [0, 0, 0]))).toBeLessThan(3);
  });

  test("a shader gets its point, its place, the time and the page's uniforms", async () => {
    await run(() => Object.assign(app.uniforms, { gain: 0.5, offset: [0, 0.25] }));
    const picture = await show(
      ({ world, Transform, Sprite, Material }) => {
        world.spawn(Transform({ x: 80, y: 60 }), Sprite({ width: 160, height: 120 }), Material({ name: 'waves' }));
      },
      undefined,
      30,
    );
    expect(worst(picture.gapsFrom((x, y) => [x / 320, y / 120, 0.75]))).toBeLessThan(1.5);
    await expect(run(() => void (app.uniforms.offset = 1))).rejects.toThrow(/"offset" must be a list of 2/);
    await expect(run(() => void (app.uniforms.mask = 'mask.png'))).rejects.toThrow(/a pixi texture/);
    await expect(
      run(() => {
        'use strict';
        app.uniforms.gian = 1;
      }),
    ).rejects.toThrow(/gian/);
  });

  test('team colour, outline and dissolve work alone and together', async () => {
    await run(() => void (app.uniforms.mask = paint([0, 0], [0xffffff, 0])));
    const picture = await show(({ world, Transform, Sprite, Material }) => {
      const looks = [{}, { a: 1, b: 1 }, { name: 'masked', a: 1 }, { b: 1, c: 1 }];
      looks.forEach((look, i) =>
        world.spawn(
          Transform({ x: 20 + 40 * i, y: 20 }),
          Sprite({ frame: 'knight' }),
          Material({ name: 'unit', ...look }),
        ),
      );
      [0.25, 0.5, 0.75].forEach((c, i) =>
        world.spawn(Transform({ x: 25 + 53 * i, y: 90 }), Sprite({ width: 50 }), Material({ name: 'unit', c })),
      );
    });
    expect(quarters(picture, 20, 20)).toEqual([RED, 0x800000, 0x808080, BLACK]);
    expect(quarters(picture, 60, 20)).toEqual([GREEN, 0x008000, 0x808080, BLACK]);
    expect(quarters(picture, 100, 20)).toEqual([0xff00ff, 0x800080, 0x008000, BLACK]);
    expect(quarters(picture, 140, 20)).toEqual([BLACK, BLACK, BLACK, BLACK]);
    expect([46, 47, 49, 8].map((x) => picture.at(x, 15))).toEqual([BLACK, YELLOW, YELLOW, BLACK]);
    expect([picture.at(61, 25), picture.at(64, 25)]).toEqual([YELLOW, BLACK]);
    const left = [0, 1, 2].map(
      (i) => picture.all.filter((colour, at) => colour === WHITE && Math.floor((at % 160) / 53) === i).length,
    );
    expect([left[0] < 2500, left[1] < left[0] * 0.7, left[2] < left[1] / 2]).toEqual([true, true, true]);
    expect(picture.count(BLUE) + picture.all.filter((colour) => isNear(colour, BLUE, 40)).length).toBeGreaterThan(50);
  });

  test("a highlight stands in for a material's numbers in the picture, and not in the world", async () => {
    const plain = await show(({ world, Transform, Sprite, Material }) => {
      for (const x of [20, 60])
        world.spawn(Transform({ x, y: 20 }), Sprite({ frame: 'knight' }), Material({ name: 'unit' }));
    });
    const hashes = await run(async () => {
      const before = await app.hash();
      const [second] = await app.pickAll({ x: 50, y: 10 }, { x: 70, y: 30 });
      app.highlight([second, second], { a: 1, b: 1 });
      await app.step(0);
      return [before, await app.hash()];
    });
    expect(hashes[1]).toBe(hashes[0]);
    const marked = await after(1);
    expect([marked.at(15, 15), marked.at(55, 15), marked.at(49, 15), marked.at(9, 15)]).toEqual([
      RED,
      GREEN,
      YELLOW,
      BLACK,
    ]);
    await run(() => app.highlight([]));
    expect((await after(1)).all).toEqual(plain.all);
    await expect(run(() => app.highlight([], { e: 1 }))).rejects.toThrow('"e"');
  });

  test("a shader that does not compile gives an error with the game's own line", async () => {
    const glsl = 'vec4 shade(vec4 texel, Sprite sprite) {\n  float x = 1.0;\n  return texel * wobble;\n}';
    const message = await run(
      (glsl) => start({ shaders: { jelly: { glsl } }, threads: 1 }).catch(({ message }) => message),
      glsl,
    );
    expect(message).toMatch(
      /^INVALID_DEFINITION: the material "jelly" does not compile. Line 3: 'wobble'.*\n {2}return texel \* wobble;/,
    );
  });
});

describe('decals', () => {
  test('stamps lie over each other in order as a plain painter has them, also after the ring has wrapped', async () => {
    for (const seed of [1, 2]) {
      const random = seeded(seed);
      const stamps = Array.from({ length: 1500 }, () => [160, 120, 2 ** 24].map((most) => Math.floor(most * random())));
      const picture = await show(({ world, marks }, stamps) => {
        for (const [x, y, tint] of stamps) marks.stamp(world, 'tile', x, y, { tint, angle: 0 });
      }, stamps);
      const gaps = picture.gapsFrom((x, y) =>
        stamps
          .filter((stamp) => Math.abs(stamp[0] - x) < 4 && Math.abs(stamp[1] - y) < 4)
          .reduce((under, [, , tint]) => channelsOf(tint).map((value, k) => (value / 255 + under[k]) / 2), [0, 0, 0]),
      );
      expect(worst(gaps)).toBeLessThan(4);
    }
  });

  test('they come from parallel systems and events, lie under sprites, and are there when the view comes back', async () => {
    const first = await show(
      ({ world, marks, Transform, Velocity, Sprite, Stamper, Died }) => {
        world.spawn(Transform({ x: 20, y: 20 }), Velocity({ x: 1200 }), Stamper());
        world.spawn(Transform({ x: 40, y: 20 }), Sprite({ width: 4 }));
        world.emit(Died({ x: 20, y: 60 }));
        marks.stamp(world, 'flag', 100, 60, { angle: Math.PI / 2, scale: 2 });
        marks.stamp(world, 'spot', 1e6, 1e6);
      },
      undefined,
      1,
    );
    expect([first.at(20, 20), first.at(60, 20), first.at(20, 60)]).toEqual([RED, BLACK, RED]);
    const later = await after(2);
    expect([20, 30, 40, 43, 60].map((x) => later.at(x, 20))).toEqual([RED, BLACK, WHITE, RED, RED]);
    expect(quarters(later, 100, 60)).toEqual([GREEN, RED, BLACK, BLUE]);
    await run(() => void (app.camera = { x: 1e6, y: 1e6, zoom: 4 }));
    expect((await after(0)).count(RED) / (Math.PI * 20 ** 2)).toBeCloseTo(1, 0);
    await run(() => void (app.camera = null));
    expect((await after(0)).all).toEqual(later.all);
    expect((await show(() => {})).count(BLACK)).toBe(160 * 120);
  });

  test('one that fades uncovers what lay beneath', async () => {
    const greens = [];
    await show(({ world, marks }) => ['spot', 'brief'].forEach((name) => marks.stamp(world, name, 80, 60)));
    for (const ticks of [120, 20, 40, 45, 15, 600]) greens.push(channelsOf((await after(ticks)).at(80, 60)));
    const wanted = [1, 100 / 120, 0.5, 15 / 120, 0, 0];
    greens.forEach(([red, green], i) => expect([red, Math.abs(green - 255 * wanted[i]) < 2]).toEqual([255, true]));
  });
});

describe('bands', () => {
  const stairs = ({ world, fx, Transform, Sprite }) => {
    for (let i = 0; i < 6; i++)
      world.spawn(Transform({ x: 20 + 20 * i, y: 60 }), Sprite({ width: 20, tint: 0xff0000, zIndex: i }));
    fx.burst(world, 'dim', 150, 60);
  };
  const row = (picture) => [20, 40, 60, 80, 100, 120, 150].map((x) => picture.at(x, 60));

  test('a range of zIndex takes a filter, and destroying its container undoes that', async () => {
    await show(stairs, undefined, 1);
    await run(() => {
      window.bands = [app.addBand({ from: 1, to: 3 }), app.addBand({ from: 5 })];
      for (const band of bands) (band.filters = [new pixi.ColorMatrixFilter()])[0].negative(false);
    });
    const CYAN = 0x00ffff;
    expect(row(await after(0))).toEqual([RED, CYAN, CYAN, RED, RED, CYAN, CYAN]);
    await expect(run(() => void app.addBand({ from: 2, to: 4 }))).rejects.toThrow(/overlaps the one from 1 to 3/);
    await run(() => bands.forEach((band) => band.destroy({ children: true })));
    expect(row(await after(0))).toEqual(Array(7).fill(RED));
  });

  test("it takes a mask and a blend mode, and the page's own objects lie between two ranges", async () => {
    await show(stairs, undefined, 1);
    await run(() => {
      window.bands = [
        app.addBand({ from: 2, to: 2 }),
        app.addBand({ from: 3, to: 4 }),
        app.addBand({ from: 4, to: 6 }),
      ];
      bands[0].addChild(new pixi.Graphics().rect(30, 0, 100, 120).fill(0x00ff00));
      bands[1].blendMode = 'add';
      bands[2].mask = bands[2].addChild(new pixi.Graphics().rect(90, 0, 20, 120).fill());
    });
    expect(row(await after(0))).toEqual([RED, GREEN, RED, YELLOW, RED, GREEN, RED]);
    await run(() => bands.forEach((band) => band.destroy({ children: true })));
  });

  test('a sprite masks the world layer at zoom 3, however far what is in that layer reaches', async () => {
    await show(({ world, Transform, Sprite, Camera }) => {
      world.spawn(Transform({ x: 5000, y: 3000 }), Sprite({ width: 500, tint: 0xff0000 }), Camera({ zoom: 3 }));
    });
    await run(() => {
      const { world } = app.layers;
      window.own = [new pixi.Graphics().rect(0, 0, 20_000, 20_000).stroke(), new pixi.Sprite(pixi.Texture.WHITE)];
      world.addChild(...own);
      world.mask = Object.assign(own[1], { width: 20_000, height: 3000 });
    });
    const picture = await after(0);
    await run(() => {
      app.layers.world.mask = null;
      own.forEach((each) => each.destroy());
    });
    expect([picture.count(RED), picture.at(80, 59), picture.at(80, 60)]).toEqual([160 * 60, RED, BLACK]);
  });
});

test('textures come and go after the start, also beyond the slots of one draw call', async () => {
  const colours = Array.from({ length: 16 }, (_, i) => (i + 1) * 0x0f00);
  const shown = (picture) => colours.map((_, i) => picture.at(5 + 10 * i, 20));
  const add = (indexes) =>
    run(
      (pairs) =>
        app.addTextures(
          (window.added = Object.fromEntries(pairs.map(([i, colour]) => [`swatch${i}`, paint([colour])]))),
        ),
      indexes.map((i) => [i, colours[i]]),
    );
  await show(
    ({ world, fx, marks, Transform, Sprite }) => {
      for (let i = 0; i < 16; i++)
        world.spawn(Transform({ x: 5 + 10 * i, y: 20 }), Sprite({ frame: `swatch${i}`, width: 10 }));
      fx.burst(world, 'late', 20, 60);
      marks.stamp(world, 'flag', 100, 60, { angle: 0 });
    },
    undefined,
    1,
  );
  await run(async () => {
    for (let i = 0; i < 60; i++) await app.step(0);
  });
  const before = await after(0);
  expect([...shown(before), before.at(20, 60)]).toEqual(Array(17).fill(BLACK));
  expect(warnings).toEqual([expect.stringContaining('"swatch0", which has no texture yet')]);

  await add([0, 1]);
  await add(colours.map((_, i) => i).slice(2));
  const all = await after(0);
  expect([...shown(all), all.at(20, 60), all.at(95, 55)]).toEqual([...colours, colours[0], RED]);

  await run(() => app.dropTextures(added).then(() => Object.values(added).forEach((texture) => texture.destroy(true))));
  await add([9]);
  expect(shown(await after(0))).toEqual(colours.map((colour, i) => ([0, 1, 9].includes(i) ? colour : BLACK)));
  await expect(run(() => app.addTextures({ swtach: paint([0]) }))).rejects.toThrow(/MISSING_TEXTURE: none/);
  await expect(run(() => app.dropTextures(['swatch0', 'swtach']))).rejects.toThrow(/"swtach"/);
  expect((await after(0)).at(5, 20)).toBe(colours[0]);
});

test('each sheet of an atlas for Phaser 3 has its own picture', async () => {
  const sheet = (filename, x) => ({ frames: [{ filename, frame: { x, y: 0, w: 1, h: 1 } }] });
  const atlas = { textures: [sheet('swatch1', 0), sheet('swatch2', 1)] };
  await run((atlas) => app.addTextures(texturesOf(atlas, [paint([0xff0000, 0]), paint([0, 0x0000ff])])), atlas);
  const picture = await show(({ world, Transform, Sprite }) => {
    for (const i of [1, 2]) world.spawn(Transform({ x: 40 * i, y: 20 }), Sprite({ frame: `swatch${i}` }));
  });
  expect([picture.at(40, 20), picture.at(80, 20)]).toEqual([RED, BLUE]);
  await expect(run((atlas) => texturesOf(atlas, paint([0])), atlas)).rejects.toThrow(/pictures must be 2, but is 1/);
});

test('all of it comes back after a lost context', async () => {
  const before = await show(
    ({ world, map, fx, marks, Transform, Sprite, Material, Light, AmbientLight, ShadowCaster }) => {
      world.spawn(
        Transform({ x: 80, y: 60 }),
        Sprite({ width: 200, zIndex: -5 }),
        Light(),
        AmbientLight({ intensity: 0.2 }),
      );
      world.spawn(
        Transform({ x: 40, y: 40 }),
        Sprite({ frame: 'knight' }),
        Material({ name: 'unit', b: 1 }),
        ShadowCaster(),
      );
      map.create(world, { width: 16, height: 12, tileSize: 10 });
      map.setWall(world, 10, 7, true);
      marks.stamp(world, 'flag', 110, 30);
      fx.burst(world, 'dim', 40, 90);
    },
    undefined,
    1,
  );
  await run(() => loseContext());
  expect((await after(0)).all.filter((colour, i) => colour !== before.all[i]).length).toBe(0);
  expect(new Set(before.all).size).toBeGreaterThan(200);
});
