import { formatCount } from '../../core/errors.ts';

/** A lockstep client's world was found to differ from the host's. It is being mended. */
export interface Desync {
  client: number;
  /** The world's tick at the digest that differed. They agreed at the one before, about a second earlier. */
  tick: number;
  /** The first column that differs, such as `Health.points`, or in brackets a part of the engine's state. */
  column: string;
  /** All that differ. */
  columns: string[];
}

export function describeDesync(who: string, { tick, column }: Pick<Desync, 'tick' | 'column'>): string {
  return (
    `${who} differed from the host at tick ${formatCount(tick)}, first in ${column}, and is mended. Either the game ` +
    'uses Math.random, a clock or state outside the world, or a world was edited between ticks.'
  );
}
