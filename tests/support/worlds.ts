import { createWorld, defineGame, Worker } from 'shoal-engine';
import { expect, onTestFinished, vi } from 'vitest';

/** A world that is disposed of when the test ends. */
export async function openWorld(game, options = {}) {
  const world = await createWorld(game, { capacity: 4096, ...options });
  onTestFinished(() => world.dispose());
  return world;
}

/** The same for a game that is declared on the spot. */
export function worldOf(declaration = {}, options = {}) {
  return openWorld(defineGame(declaration), options);
}

export function workerFor(script: URL) {
  return () => new Worker(script, { type: 'module' });
}

/** Collects warnings instead of printing them, until the test ends. */
export function captureWarnings(): string[] {
  const warnings = [];
  const spy = vi.spyOn(console, 'warn').mockImplementation((message) => void warnings.push(message));
  onTestFinished(() => spy.mockRestore());
  return warnings;
}

/** For `toThrow`: a ShoalError with this code, whose message matches. */
export function shoalError(code: string, message = /./) {
  return expect.objectContaining({ name: 'ShoalError', code, message: expect.stringMatching(message) });
}
