import fc from 'fast-check';
import { Label, LabelNumber, labels, labelText, Sprite, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { createDrawer } from '../../src/features/drawing/labels/drawing.ts';
import { captureWarnings, shoalError, worldOf } from '../support/worlds.ts';
import { openLead } from './support.ts';

function fontOf(letters: string) {
  const glyph = (letter) => ({
    texture: { letter, orig: { width: 8, height: 8 } },
    xOffset: 0,
    yOffset: 0,
    xAdvance: 8,
    kerning: {},
  });
  const chars = Object.fromEntries([...letters].map((letter) => [letter, glyph(letter)]));
  return {
    chars,
    pages: [],
    baseMeasurementFontSize: 16,
    lineHeight: 8,
    baseLineOffset: 0,
    fontMetrics: { fontSize: 8 },
  };
}

async function openText(options = {}, view = {}) {
  const opened = await openLead({ plugins: [labels(options)] }, { view });
  const fonts = { main: fontOf('0123456789-.?Ada魚🐟') };
  const textures = createDrawer({ heap: opened.heap, fonts }).moreCells(4);
  return {
    ...opened,
    read: () =>
      opened
        .sprites()
        .map(({ cell }) => textures[cell - 4]?.letter ?? '#')
        .join(''),
  };
}

test('a number reads as toFixed gives it', async () => {
  const { world, read } = await openText();
  const entity = world.spawn(Transform(), LabelNumber());
  const values = fc.oneof(fc.integer({ min: -1100, max: 1100 }), fc.float({ min: -1e9, max: 1e9, noNaN: true }));
  const property = fc.property(values, fc.integer({ min: 0, max: 6 }), (value, decimals) => {
    world.set(entity, LabelNumber, { value, decimals });
    expect(read()).toBe(value.toFixed(decimals).replace(/^-(?=[0.]+$)/, ''));
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('text comes before the number, can be changed, and shows ? for what the font lacks', async () => {
  const { world, read } = await openText();
  const entity = world.spawn(Transform(), labelText('Ada魚🐟x'), LabelNumber({ value: 7 }));
  expect(read()).toBe('Ada魚🐟?7');
  world.add(entity, labelText('a'.repeat(32)));
  expect(read()).toBe(`${'a'.repeat(32)}7`);
  world.add(entity, labelText(''));
  expect(read()).toBe('7');
});

test("labels are in the sprites' order, above their entity on the screen, and culled", async () => {
  const { world, read, sprites } = await openText({}, { yAxis: 'up' });
  world.spawn(Transform(), Sprite({ zIndex: 2 }), LabelNumber({ value: 1 }), Label({ above: 20, anchorX: 0 }));
  world.spawn(Transform(), LabelNumber({ value: 2 }), Label({ zIndex: 1 }));
  world.spawn(Transform(), Sprite({ zIndex: 3 }));
  world.spawn(Transform({ x: 400 }), LabelNumber({ value: 3 }));
  expect(read()).toBe('2#1#');
  expect(sprites()[2]).toMatchObject({ x: 4, y: 20 });
});

test('text past maxGlyphs is left out, with one warning', async () => {
  const warnings = captureWarnings();
  const { world, read } = await openText({ maxGlyphs: 5 });
  world.spawnMany(2, Transform(), LabelNumber({ value: 123 }));
  expect([read(), read()]).toEqual(['12312', '12312']);
  expect(warnings).toEqual([expect.stringContaining('maxGlyphs')]);
});

test('text is saved with the world', async () => {
  const { world, lead, read } = await openText();
  const other = await worldOf({ plugins: [labels()] }, { capacity: 256 });
  other.spawn(Transform(), labelText('Ada'));
  lead.load(other.save(), {});
  expect([read(), world.hash()]).toEqual(['Ada', other.hash()]);
});

test('a long text, an unknown font and a font of distances are refused by name', async () => {
  const { world, heap, read } = await openText();
  expect(() => labelText('a'.repeat(33))).toThrow(shoalError('INVALID_ARGUMENT', /up to 32/));
  const fonts = { sharp: { ...fontOf('a'), distanceField: { type: 'msdf' } } };
  expect(() => createDrawer({ heap, fonts }).moreCells(4)).toThrow(shoalError('INVALID_ARGUMENT', /fonts.sharp/));
  world.spawn(Transform(), labelText('a'), Label({ font: 'gothic' }));
  expect(read).toThrow(shoalError('MISSING_TEXTURE', /"gothic"/));
});
