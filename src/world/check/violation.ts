// The rules that the checks enforce, as the errors that name whoever broke them.
import { ShoalError } from '../../core/errors.ts';

function violation(system: string, detail: string): ShoalError {
  return new ShoalError('CHECK_FAILED', `the system "${system}" ${detail}`);
}

export function foreignRead(system: string, column: string, row: number): ShoalError {
  return violation(
    system,
    `read ${column} at row ${row}, which is not one of its own rows, while other threads may be writing it. ` +
      'Read other rows through "lookup".',
  );
}

export function foreignWrite(system: string, column: string, row: number): ShoalError {
  return violation(
    system,
    `wrote ${column} at row ${row}, which is not one of its own rows. ` +
      'Change other entities with tick.commands.set or tick.commands.increment.',
  );
}

export function strayWrite(system: string, column: string): ShoalError {
  return violation(
    system,
    `wrote ${column} outside its own rows, so its result would depend on the threads. Change other entities and ` +
      'resources with tick.commands. Run with "check: true" to find the line.',
  );
}

export function readOnlyWrite(system: string, column: string, advice: string): ShoalError {
  return violation(system, `wrote ${column}, which it only reads. ${advice}`);
}

export function nonFiniteWrite(system: string, column: string, row: number, value: unknown): ShoalError {
  return violation(system, `wrote ${String(value)} to ${column} at row ${row}. A field must stay a finite float32.`);
}

export function provisionalWrite(system: string, column: string, row: number): ShoalError {
  return violation(
    system,
    `wrote a provisional handle from commands.spawn to ${column} at row ${row}, where it will never name the entity. ` +
      'Write it with tick.commands.set, which puts the real one in its place.',
  );
}

export function sharedElement(job: string, element: string, first: number, second: number): ShoalError {
  return violation(
    job,
    `used ${element} for both ${first} and ${second}, and wrote it for one of them, though they may run at once. ` +
      'Give each number elements of its own, and read its neighbours from a resource under "reads".',
  );
}

export function orderMatters(job: string, array: string): ShoalError {
  return violation(
    job,
    `wrote values to ${array} that depend on the order of its numbers, and so on the threads. Give each number ` +
      'elements of its own, or use tick.commands.increment. Run with "check: true" to find the line.',
  );
}

export function keptState(system: string, difference: string): ShoalError {
  return violation(
    system,
    `keeps state between calls: given the same rows and the same world twice, ${difference}. ` +
      'Keep state in components and resources, and use tick.random and tick.number for chance and time.',
  );
}
