// Which cells have a way between them. Each line is cut into runs of open cells, and runs that touch are joined
// (union-find), so the time and the memory go mostly by the number of runs.
import type { Ground } from './ground.ts';

export class Regions {
  /** The first run of each line, and each run's first column, end and parent. */
  private readonly firstRuns: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly parents: number[] = [];

  constructor(ground: Ground) {
    const { firstRuns, starts, ends, parents } = this;
    let line = 0;
    for (const walls of ground.blockedLines()) {
      let above = firstRuns[line - 1] ?? 0;
      firstRuns.push(starts.length);
      for (let column = 0; column + ground.spanX <= walls.length;) {
        const wall = walls.indexOf(1, column);
        const [start, end] = [column, (wall < 0 ? walls.length : wall) - ground.spanX + 1];
        for (column = end + ground.spanX; walls[column] === 1;) column++;
        if (end <= start) continue;
        const run = parents.length;
        starts.push(start);
        ends.push(end);
        parents.push(run);
        while (above < firstRuns[line] && ends[above] <= start) above++;
        for (let other = above; other < firstRuns[line] && starts[other] < end; other++) {
          parents[this.rootOf(run)] = this.rootOf(other);
        }
      }
      line++;
    }
    firstRuns.push(starts.length);
  }

  /** The label of an open cell's region. */
  of(column: number, line: number): number {
    let run = this.firstRuns[line];
    while (this.ends[run] <= column) run++;
    return this.rootOf(run);
  }

  private rootOf(run: number): number {
    const { parents } = this;
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  }
}
