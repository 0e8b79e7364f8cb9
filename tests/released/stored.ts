// The files in stored/ were made by release 0.1.0, with make.ts. If a test of them fails, a user's program or save
// would break: change the engine, never the files or the games.
import { readFileSync } from 'node:fs';

export const storedUrl = (name: string) => new URL(`./stored/${name}`, import.meta.url);
export const readStored = (name: string) => readFileSync(storedUrl(name));
export const readPins = (name: string) => JSON.parse(readStored(`${name}.json`).toString());
