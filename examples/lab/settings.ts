// What the lab runs, and how an address holds it: ?scene=swarm&entities=100k&threads=2&seed=1&draw=on&debug=off
import { parseCount } from '../scenes/counts.ts';
import { scenes, type SceneName } from '../scenes/index.ts';

export interface Settings {
  scene: SceneName;
  entities: number;
  threads: number;
  seed: number;
  draw: boolean;
  /** Whether colliders and contact normals are drawn over the scene. */
  debug: boolean;
}

export const MIN_ENTITIES = 100;
export const MAX_ENTITIES = 2_000_000;
const MAX_THREADS = 64;
const QUOTED_LENGTH = 40;

export const formatCount = (count: number): string => count.toLocaleString('en-US');

interface Reader<T> {
  expected: string;
  read(text: string): T | undefined;
}

function wholeNumber(min: number, max: number, hint = ''): Reader<number> {
  return {
    expected: `a whole number from ${formatCount(min)} to ${formatCount(max)}${hint}`,
    read(text) {
      const count = parseCount(text);
      return count !== undefined && count >= min && count <= max ? count : undefined;
    },
  };
}

const SWITCH: Reader<boolean> = {
  expected: 'on or off',
  read: (text) => (/^(on|true|1)$/i.test(text) ? true : /^(off|false|0)$/i.test(text) ? false : undefined),
};

const READERS: { [K in keyof Settings]: Reader<Settings[K]> } = {
  scene: {
    expected: `one of ${Object.keys(scenes).join(', ')}`,
    read: (text) => (text === '' ? 'swarm' : Object.hasOwn(scenes, text) ? (text as SceneName) : undefined),
  },
  entities: wholeNumber(MIN_ENTITIES, MAX_ENTITIES, ', such as 100k, 100,000 or 1e5'),
  threads: wholeNumber(1, MAX_THREADS),
  seed: wholeNumber(0, 2 ** 32 - 1),
  draw: SWITCH,
  debug: SWITCH,
};

export function defaultSettings(cores: number): Settings {
  return {
    scene: 'swarm',
    entities: 100_000,
    threads: Math.min(cores, MAX_THREADS),
    seed: 1,
    draw: true,
    debug: false,
  };
}

function textOf(value: Settings[keyof Settings]): string {
  return typeof value === 'boolean' ? (value ? 'on' : 'off') : String(value);
}

/** `base` with whatever `query` validly says. Each value that is refused gives a problem, as a sentence. */
export function readSettings(query: URLSearchParams, base: Settings): { settings: Settings; problems: string[] } {
  const settings = { ...base };
  const problems: string[] = [];
  for (const name of Object.keys(READERS) as (keyof Settings)[]) {
    const text = query.get(name);
    if (text === null) continue;
    const value = READERS[name].read(text);
    if (value !== undefined) {
      Object.assign(settings, { [name]: value });
      continue;
    }
    const quoted = text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text;
    const kept = name === 'entities' ? formatCount(base.entities) : textOf(base[name]);
    problems.push(`"${name}" must be ${READERS[name].expected}, not "${quoted}". Using ${kept}.`);
  }
  return { settings, problems };
}

export function queryOf(settings: Partial<Settings>): URLSearchParams {
  return new URLSearchParams(Object.entries(settings).map(([name, value]) => [name, textOf(value)]));
}
