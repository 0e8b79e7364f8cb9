// The page's half of the memory suite.
import { startLocal } from '../../examples/shooter/page/start.ts';

export async function reservedBytes(): Promise<number> {
  const app = await startLocal(1);
  return app.stats().bufferBytes;
}
