// Two worlds of different capacity hand out rows differently, and fail at different loads. So in lockstep the limits
// are a line of the fingerprint, which the server quotes when it refuses a client.
import { ShoalError } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';

const KEYS = ['capacity', 'maxContacts', 'maxEvents', 'maxCommandBytes'] as const;

export type Limits = Pick<Settings, (typeof KEYS)[number]>;

/** What a lockstep game adds to its fingerprint. */
export function limitLines(settings: Settings): string[] {
  return [`rules ${settings.rules}`, `limits { ${KEYS.map((key) => `${key}: ${settings[key]}`).join(', ')} }`];
}

/** The host's limits, if they are the first thing in which a refusal says that it differs. */
export function hostLimitsIn(error: unknown): Limits | undefined {
  if (!(error instanceof ShoalError && error.code === 'GAME_MISMATCH')) return undefined;
  const found = new RegExp(`it has the limits { ${KEYS.map((key) => `${key}: (\\d+)`).join(', ')} }`).exec(
    error.message,
  );
  return found ? (Object.fromEntries(KEYS.map((key, i) => [key, Number(found[i + 1])])) as Limits) : undefined;
}
