import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

// Folders of src/, lowest layer first. A folder may import from its own layer and those before it.
const LAYERS = [
  ['math', 'platform', 'kernels', 'memory'],
  ['definitions', 'entities', 'messages', 'scheduling'],
  ['space', 'hierarchy', 'collision', 'view', 'input', 'replication'],
  ['systems', 'check', 'world', 'snapshot'],
  ['browser', 'net', 'profiler', 'vite'],
];
const PAGE_FOLDERS = ['browser', 'profiler'];

const restrictImports = (patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const noOutsiders = { regex: '/(examples|bench|tests)/', message: 'The library does not import its users.' };
const noPixi = { regex: '^pixi\\.js', message: 'Only the browser entry imports pixi.' };

const layerRules = LAYERS.flatMap((folders, level) =>
  folders.map((folder) => {
    const higher = LAYERS.slice(level + 1).flat();
    const upward = { regex: `^(\\.\\./)+(${higher.join('|')})/`, message: 'Imports point down the layers.' };
    return {
      files: [`src/${folder}/**`],
      ignores: ['src/kernels/assembly/**'],
      rules: restrictImports([
        noOutsiders,
        ...(higher.length > 0 ? [upward] : []),
        ...(PAGE_FOLDERS.includes(folder) ? [] : [noPixi]),
      ]),
    };
  }),
);

const ENGINE_DEPENDENT_MATH = ['random', 'sin', 'cos', 'tan', 'atan', 'atan2', 'exp', 'log', 'pow', 'hypot', 'cbrt'];

export default defineConfig(
  { ignores: ['dist', 'site', 'src/kernels/compiled.ts'] },
  js.configs.recommended,
  ts.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } } },
  {
    files: ['{src,workers,examples,bench}/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  ...layerRules,
  { files: ['workers/**'], rules: restrictImports([noOutsiders, noPixi]) },
  {
    files: ['{examples,bench}/**'],
    rules: restrictImports([{ regex: '/(src|workers)/', message: 'Use the public API: import from shoal-engine.' }]),
  },
  {
    files: [`src/{${LAYERS.slice(0, -1).flat().join(',')}}/**`],
    rules: {
      'no-restricted-properties': [
        'error',
        ...ENGINE_DEPENDENT_MATH.map((property) => ({
          object: 'Math',
          property,
          message: 'Its bits differ between JavaScript engines; use src/math.',
        })),
      ],
    },
  },
  // AssemblyScript has 64-bit integer literals, and names its imports through namespaces.
  {
    files: ['src/kernels/assembly/**'],
    rules: { 'no-loss-of-precision': 'off', '@typescript-eslint/no-namespace': 'off' },
  },
);
