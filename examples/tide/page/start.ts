// Starts the game, alone or on the page's own server.
import { BitmapFontManager } from 'pixi.js';
import { ShoalError, Worker } from 'shoal-engine';
import { play, type App, type PlayOptions } from 'shoal-engine/browser';
import type { Level } from 'shoal-engine/levels';
import { seatToken } from '../../online/seat-token.ts';
import type { Textures } from '../art/atlas.ts';
import game, { type Options } from '../game.ts';
import { HORDES, limitsFor, USUAL_HORDE } from '../rules/siege.ts';
import { byId } from './dom.ts';
import { recall } from './preferences.ts';

function optionsFor(textures: Textures): PlayOptions<Options> {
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
      touchAim: 'stick',
      buttons: {
        fire: ['MouseLeft', 'PadR2'],
        horn: ['Space', 'MouseRight', 'PadA', byId('horn')],
        repair: ['KeyR', 'PadX', byId('repair')],
      },
    },
  };
}

export async function start(level: Level, textures: Textures, online: boolean): Promise<App<Options>> {
  const mode = online
    ? { connect: '/tide', token: seatToken('tide'), retry: true }
    : { seed: Math.floor(Math.random() * 2 ** 31) };
  const options = { ...optionsFor(textures), ...mode };
  // A device that refuses the memory for one horde may have it for the next. Online, the host's limits then take over.
  for (let i = HORDES.indexOf((!online && recall('room')) || USUAL_HORDE); ; i--) {
    try {
      return await play(game, { ...options, ...limitsFor(HORDES[i]), params: { level } });
    } catch (error) {
      if (i <= 0 || !(error instanceof ShoalError && error.code === 'MEMORY')) throw error;
    }
  }
}
