// How things look when they burst, and the marks that they leave. Neither is part of the world's state.
import { decals, particles } from 'shoal-engine';
import { Z } from './pictures.ts';
import { Heard } from './rules/siege.ts';

const flare = { count: 1, speed: 0, additive: true, maxBursts: 256 };

export const effects = particles({
  shards: { count: 4, seconds: [0.3, 0.7], speed: [60, 240], drag: 5, size: [7, 4], alpha: [1, 1, 0], maxBursts: 8192 },
  sand: { count: 3, seconds: 0.6, speed: [10, 50], size: [8, 20], tint: 0xe6cf9a, alpha: [0.6, 0], maxBursts: 1024 },
  rubble: {
    count: 22,
    seconds: [0.4, 1],
    speed: [60, 320],
    drag: 5,
    radius: 24,
    size: [14, 6],
    tint: 0xcdb997,
    maxBursts: 128,
  },
  embers: {
    count: 36,
    seconds: [0.3, 0.9],
    speed: [150, 800],
    drag: 5,
    size: [16, 3],
    tint: [0xfff3c0, 0xffa030, 0xd03010],
    additive: true,
    maxBursts: 128,
  },
  smoke: {
    count: 7,
    frame: 'glow',
    seconds: [0.8, 1.6],
    speed: [30, 160],
    drag: 2,
    gravity: { x: 40 },
    size: [90, 220],
    tint: 0x1c1a24,
    alpha: [0, 0.6, 0.3, 0],
    zIndex: Z.air,
    maxBursts: 128,
  },
  fireball: { ...flare, frame: 'glow', seconds: 0.4, size: [300, 520], tint: [0xffffff, 0xffa040, 0xc03000] },
  shock: { ...flare, frame: 'ring', seconds: 0.4, size: [40, 240, 310, 330], alpha: [0.9, 0] },
  muzzle: { ...flare, on: Heard.shot, frame: 'glow', seconds: 0.1, size: [70, 40], tint: 0xffd890 },
  glint: {
    on: Heard.pearl,
    count: 7,
    seconds: 0.4,
    speed: [60, 160],
    drag: 4,
    size: [8, 2],
    tint: 0xd8f6ff,
    additive: true,
    maxBursts: 128,
  },
  trail: { count: 1, seconds: 0.5, speed: 10, size: [12, 3], tint: [0xffc070, 0x803020], additive: true },
});

export const marks = decals(
  {
    shell: { frame: 'shell', size: [12, 20], alpha: 0.6, seconds: 150, fade: 90 },
    scorch: { frame: 'scorch', size: [200, 260], alpha: 0.3, seconds: 150, fade: 90 },
    ruin: { on: Heard.crumble, frame: 'ruin', size: 84, seconds: 300, fade: 60 },
  },
  { zIndex: Z.marks },
);
