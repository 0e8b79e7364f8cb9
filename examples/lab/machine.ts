// What the lab runs on, and whatever about it would mislead a reader of the figures.
import type { App } from 'shoal-engine/browser';
import type { Settings } from './settings.ts';

const SOFTWARE_RENDERER = /swiftshader|llvmpipe|software|basic render/i;

/** WebKitGTK isolates a page and still withholds shared memory. */
export const canUseThreads = crossOriginIsolated && typeof SharedArrayBuffer !== 'undefined';

export interface Machine {
  cores: number;
  isolated: boolean;
  renderer: string;
  userAgent: string;
}

export function machineOf(app: App | undefined): Machine {
  const gl = app?.pixi.canvas.getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const renderer = gl ? String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)) : 'unknown';
  const { hardwareConcurrency: cores, userAgent } = navigator;
  return { cores, isolated: crossOriginIsolated, renderer, userAgent };
}

export function describeMachine({ cores, isolated, renderer }: Machine, { threads, draw }: Settings): string {
  const sentences = [`This machine has ${cores} logical ${cores === 1 ? 'core' : 'cores'}.`];
  if (!isolated) {
    sentences.push('This page is not cross-origin isolated, so it has one thread.');
    sentences.push('Its host must send the COOP and COEP headers.');
  } else if (!canUseThreads) {
    sentences.push('This browser has no shared memory, so the page has one thread.');
  } else if (threads > cores) {
    sentences.push('That is fewer than the threads, which slows them.');
  }
  if (draw && SOFTWARE_RENDERER.test(renderer)) {
    sentences.push('It draws in software, on those cores. Turn drawing off to time the simulation alone.');
  }
  return `${sentences.join(' ')}\n\nRenderer: ${renderer}`;
}
