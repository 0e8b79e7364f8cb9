// What one rehearsed call did, so that it can be undone and compared with another.
import type { NumberArray } from './guarded-array.ts';
import { keptState } from './violation.ts';

export interface Write {
  array: NumberArray;
  name: string;
  index: number;
  before: number;
  after: number;
}

export interface Effects {
  writes: Write[];
  commands: number[];
}

export function undo({ writes }: Effects): void {
  for (let i = writes.length - 1; i >= 0; i--) writes[i].array[writes[i].index] = writes[i].before;
}

/** Two runs from the same state can differ only by state that the system keeps. The second run's effects stay. */
export function runTwice(system: string, indexName: string, run: () => Effects): Effects {
  const first = run();
  undo(first);
  const second = run();
  const difference = differenceOf(first, second, indexName);
  if (difference) throw keptState(system, difference);
  return second;
}

function differenceOf(first: Effects, second: Effects, indexName: string): string | undefined {
  const describe = (write?: Write): string =>
    write ? `${write.after} to ${write.name} at ${indexName} ${write.index}` : 'nothing';
  for (let i = 0; i < Math.max(first.writes.length, second.writes.length); i++) {
    const [a, b] = [first.writes[i], second.writes[i]];
    const same = a && b && a.array === b.array && a.index === b.index && Object.is(a.after, b.after);
    if (!same) return `it wrote ${describe(a)}, and then ${describe(b)}`;
  }
  const sameCommands =
    first.commands.length === second.commands.length &&
    first.commands.every((value, i) => Object.is(value, second.commands[i]));
  return sameCommands ? undefined : 'it queued different commands';
}
