// Loads the island and starts the game, alone or on the page's own server.
import { BitmapFontManager } from 'pixi.js';
import { ShoalError, Worker } from 'shoal-engine';
import { play, type App, type PlayOptions } from 'shoal-engine/browser';
import type { Level } from 'shoal-engine/levels';
import { iconOf, paintTextures } from '../art/atlas.ts';
import game, { limitsFor, type Options } from '../game.ts';
import { HORDES } from '../rules/siege.ts';
import { byId } from './dom.ts';

function optionsFor(level: Level): PlayOptions<Options> {
  const textures = paintTextures(level);
  for (const slot of document.querySelectorAll<HTMLElement>('[data-icon]')) {
    slot.append(iconOf(textures, slot.dataset.icon!.split(' ')));
  }
  const stroke = { color: '#1a1420', width: 9, join: 'round' } as const;
  const style = {
    fontFamily: 'system-ui, sans-serif',
    fontWeight: '800',
    fontSize: 56,
    fill: 'white',
    stroke,
  } as const;
  return {
    worker: () => new Worker(new URL('../worker.ts', import.meta.url), { type: 'module' }),
    parent: byId('stage'),
    view: { width: 700, height: 700, fit: 'extend' },
    textures,
    fonts: { digits: BitmapFontManager.install({ name: 'digits', style, chars: [['0', '9']] }) },
    controls: {
      touch: [],
      buttons: {
        fire: ['MouseLeft', 'PadR2'],
        horn: ['Space', 'MouseRight', 'PadA', byId('horn')],
        wall: ['Digit1', 'PadA', byId('wall')],
        harpoon: ['Digit2', 'PadX', byId('harpoon')],
        lens: ['Digit3', 'PadY', byId('lens')],
        mortar: ['Digit4', 'PadB', byId('mortar')],
        clear: ['Digit5', 'PadL2', byId('clear')],
      },
    },
  };
}

/** By this secret the server knows the tab again after a reload. */
const seatToken = (): string => (sessionStorage.tideSeat ??= crypto.getRandomValues(new Uint32Array(4)).join());

export async function start(level: Level, online: boolean): Promise<App<Options>> {
  const mode = online ? { connect: '/tide', token: seatToken() } : { seed: Math.floor(Math.random() * 2 ** 31) };
  const options = { ...optionsFor(level), ...mode };
  // A device that refuses the memory for one horde may have it for the next. Online, the host's limits then take over.
  for (let i = HORDES.length - 1; ; i--) {
    const maxHorde = HORDES[i];
    try {
      return await play(game, { ...options, ...limitsFor(maxHorde), params: { level, maxHorde } });
    } catch (error) {
      if (i === 0 || !(error instanceof ShoalError && error.code === 'MEMORY')) throw error;
    }
  }
}
