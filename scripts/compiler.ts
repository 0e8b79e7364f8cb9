// The repository's compiler settings, for the scripts and tests that drive TypeScript themselves.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

export const root = fileURLToPath(new URL('..', import.meta.url));

export function compilerOptions(configName: string): ts.CompilerOptions {
  const path = join(root, configName);
  return ts.parseJsonConfigFileContent(ts.readConfigFile(path, ts.sys.readFile).config, ts.sys, root, {}, path).options;
}
