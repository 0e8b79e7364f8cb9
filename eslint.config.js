import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';
import oldestBrowsers from './scripts/oldest-browsers.js';

const ENGINE_DEPENDENT_MATH = ['random', 'sin', 'cos', 'tan', 'atan', 'atan2', 'exp', 'log', 'pow', 'hypot', 'cbrt'];

export default defineConfig(
  { ignores: ['dist', 'site', 'src/generated'] },
  js.configs.recommended,
  ts.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } } },
  {
    files: ['{src,workers,examples,bench}/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src/{core,features,saving,world}/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...ENGINE_DEPENDENT_MATH.map((property) => ({
          object: 'Math',
          property,
          message: 'Its bits differ between JavaScript engines; use src/core/math.',
        })),
      ],
    },
  },
  {
    files: ['{src,workers,examples,starter}/**/*.ts'],
    ignores: ['src/net/server/**', 'src/vite/**', 'src/core/platform/node.ts'],
    ...oldestBrowsers,
  },
  // AssemblyScript has 64-bit integer literals, and names its imports through namespaces.
  {
    files: ['{src,bench}/**/kernels/**'],
    rules: { 'no-loss-of-precision': 'off', '@typescript-eslint/no-namespace': 'off' },
  },
);
