// What a local game may do and a client may not.
import { ShoalError } from '../../core/errors.ts';

export function notAClientEvent(name: string): ShoalError {
  const advice = 'List it under "replicate.clientEvents" in defineGame.';
  return new ShoalError('NOT_LISTED', `a client cannot send ${name}. ${advice}`);
}

export function backlogIsFull(name: string): ShoalError {
  const advice = 'Send fewer or smaller events, or raise "eventRate" on the server.';
  return new ShoalError(
    'EVENT_LIMIT',
    `${name} was not sent, since 30 seconds of events are waiting already. ${advice}`,
  );
}

export function serverOwnsClock(): ShoalError {
  const advice = 'Send the server an event that asks for it.';
  return new ShoalError('READ_ONLY', `a client cannot pause, step, reset or load its server's world. ${advice}`);
}
