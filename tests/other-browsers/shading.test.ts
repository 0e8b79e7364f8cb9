// The shaders of lights, materials and decals in Firefox and in Safari's engine. Chromium's tests compare every pixel.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pictureOf } from '../browser/shaded.ts';
import { isNear } from '../support/browser.ts';
import { startBundleServer } from '../support/bundle-server.ts';
import { openFirefox, openWebKit, type Tab } from './drivers.ts';

const PAGE = '/tests/browser/fixtures/shaded.html';

let server;
beforeAll(async () => void (server = await startBundleServer([PAGE])));
afterAll(() => server?.close());

/** An even light at the left edge, over a white floor. */
function scene({ world, map, fx, marks, Transform, Sprite, Light, AmbientLight, ShadowCaster, Material, Glow }) {
  world.spawn(Transform({ x: 80, y: 60 }), Sprite({ width: 200, zIndex: -5 }), AmbientLight({ tint: 0x404040 }));
  world.spawn(Transform({ x: 0, y: 60 }), Light({ radius: 400, falloff: 0, softness: 0, tint: 0x404040 }));
  map.create(world, { width: 16, height: 12, tileSize: 10, wallColor: null });
  map.setWall(world, 10, 5, true);
  world.spawn(Transform({ x: 100, y: 100 }), ShadowCaster({ width: 12, round: true }));
  world.spawn(Transform({ x: 20, y: 20 }), Sprite({ frame: 'knight' }), Material({ name: 'unit', a: 1, b: 1 }), Glow());
  world.spawn(Transform({ x: 50, y: 20 }), Sprite(), Material({ a: 1, b: 0.5, c: 0.25, d: 1 }), Glow());
  marks.stamp(world, 'spot', 70, 20);
  fx.burst(world, 'dim', 90, 20);
}

const EXPECTED = [
  ['the lit floor', 60, 60, 0x808080],
  ["a wall's shadow", 150, 53, 0x404040],
  ["a caster's shadow", 130, 112, 0x404040],
  ['a team colour', 15, 15, 0x00ff00],
  ['an outline', 8, 15, 0xffff00],
  ["a material's numbers", 50, 20, 0xff8040],
  ['a lit decal', 70, 20, 0x800000],
  ['a lit particle', 90, 20, 0x800000],
];

describe.for([
  { name: 'Firefox', open: openFirefox },
  { name: 'WebKit', open: () => openWebKit({ sharedMemory: true }) },
])('$name', ({ open }) => {
  let tab: Tab;
  beforeAll(async () => {
    tab = await open();
    await tab.visit(server.origin + PAGE);
  });
  afterAll(() => tab?.close());

  /** A driver gives up on a command sooner than a slow machine compiles the shaders. */
  async function patiently(expression) {
    await tab.evaluate(
      `void ((window.done = undefined), (${expression}).catch(String).then((done) => (window.done = done)))`,
    );
    await expect.poll(() => tab.evaluate('done !== undefined'), { timeout: 200_000, interval: 200 }).toBe(true);
    return tab.evaluate('done');
  }

  test('draws lights, shadows, materials and decals', async () => {
    const parent = `Object.assign(document.body.appendChild(document.createElement('div')), { style: 'width:160px;height:120px' })`;
    const params = JSON.stringify({ source: String(scene) });
    const drawn = await patiently(
      `start({ parent: ${parent}, threads: 1, params: ${params} }).then((app) => ((window.app = app), after(1)))`,
    );
    const picture = pictureOf(drawn);
    const wrong = EXPECTED.filter(([, x, y, colour]) => !isNear(picture.at(x, y), colour, 3));
    expect(wrong.map(([what, x, y]) => `${what} is ${picture.at(x, y).toString(16)}`)).toEqual([]);
  });

  test("names the game's own line of a shader that does not compile", async () => {
    const glsl = 'vec4 shade(vec4 texel, Sprite sprite) {\n  return texel * wobble;\n}';
    const message = await patiently(`start(${JSON.stringify({ shaders: { jelly: { glsl } }, threads: 1 })})`);
    expect(message).toMatch(/"jelly" does not compile. Line 2: 'wobble'.*\n {2}return texel \* wobble;/);
  });
});
