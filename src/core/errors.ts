/** What went wrong, in a form that programs can test. Codes never change; later releases may add more. */
export type ErrorCode =
  | 'BAD_LEVEL'
  | 'BAD_REPLAY'
  | 'BAD_SNAPSHOT'
  | 'CALLBACK_FAILED'
  | 'CAPACITY'
  | 'CHECK_FAILED'
  | 'COMMAND_LIMIT'
  | 'CONTACT_LIMIT'
  | 'DEAD_ENTITY'
  | 'DISCONNECTED'
  | 'DISPOSED'
  | 'DUPLICATE_NAME'
  | 'EVENT_LIMIT'
  | 'GAME_MISMATCH'
  | 'INVALID_ARGUMENT'
  | 'INVALID_DEFINITION'
  | 'INVALID_LINK'
  | 'INVALID_VALUE'
  | 'LEVEL_LIMIT'
  | 'LISTEN_FAILED'
  | 'MEMORY'
  | 'MISSING_COMPONENT'
  | 'MISSING_FILE'
  | 'MISSING_TEXTURE'
  | 'NOT_ADMITTED'
  | 'NOT_LISTED'
  | 'NOT_RECORDING'
  | 'NO_SIMD'
  | 'NO_WEBGL'
  | 'ORDER_CYCLE'
  | 'PROTOCOL_MISMATCH'
  | 'READ_ONLY'
  | 'REENTRANT'
  | 'REPLAY_DIVERGED'
  | 'SAVE_FAILED'
  | 'SERVER_FULL'
  | 'SYSTEM_FAILED'
  | 'TIMEOUT'
  | 'TOO_SLOW'
  | 'UNKNOWN_FIELD'
  | 'WORKER_FAILED'
  | 'WORKER_REQUIRED';

/** Every failure that Shoal reports. The message starts with the code, names the culprit and says what to do. */
export class ShoalError extends Error {
  override readonly name = 'ShoalError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, detail: string, options?: ErrorOptions) {
    super(`${code}: ${detail}`, options);
    this.code = code;
  }
}

/** An error as plain data, to cross between threads. */
export interface ErrorReport {
  code: ErrorCode;
  detail: string;
  stack: string;
  /** The error's own properties: its code, and any plain data that a feature has added. */
  properties?: object;
}

export function reportOf(error: ShoalError): ErrorReport {
  const { code, message, stack = '' } = error;
  return { code, detail: message.slice(code.length + 2), stack, properties: { ...error } };
}

export function errorOf(report: ErrorReport): ShoalError {
  const error = Object.assign(new ShoalError(report.code, report.detail), report.properties);
  if (report.stack) error.stack = report.stack;
  return error;
}

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

/** Wraps whatever was thrown, keeping its stack in sight. */
export function wrapError(code: ErrorCode, context: string, thrown: unknown): ShoalError {
  const error = new ShoalError(code, `${context}: ${messageOf(thrown)}`, { cause: thrown });
  if (thrown instanceof Error && thrown.stack) error.stack = `${error.name}: ${error.message}\n${thrown.stack}`;
  return error;
}

/** The same, but a ShoalError keeps its own code and message. */
export function asShoalError(code: ErrorCode, context: string, thrown: unknown): ShoalError {
  return thrown instanceof ShoalError ? thrown : wrapError(code, context, thrown);
}

export function warn(message: string): void {
  console.warn(`Shoal: ${message}`);
}

/** A whole number as messages print it: 100,000. */
export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** Any value, short enough for a message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60));
  if (typeof value === 'function') return value.name ? `the function ${value.name}` : 'a function';
  if (Array.isArray(value)) return 'an array';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}
