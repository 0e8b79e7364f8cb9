// The page's half of the memory suite.
import { start } from '../../examples/shooter/page/start.ts';

export async function reservedBytes(): Promise<number> {
  const app = await start(1, false);
  return app.stats().bufferBytes;
}
