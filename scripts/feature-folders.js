import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const source = fileURLToPath(new URL('../src', import.meta.url));

export const foldersIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

/** Every src/features/<wing>/<feature>. */
export const featureFolders = foldersIn(join(source, 'features')).flatMap(foldersIn);
