// A container may be allowed fewer CPUs than its machine has, and Node 20 does not count that. Threads beyond the quota
// use it up early in each period, and then the whole process waits.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';

/** A file that a system lacks reads as empty. */
function read(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8');
  } catch {
    return '';
  }
}

/** The tightest quota on this process's control groups and their ancestors, in CPUs. `root` is the file system's. */
export function cpuQuota(root = '/'): number {
  let cpus = Infinity;
  for (const [, controllers, own] of read(root, 'proc/self/cgroup').matchAll(/^\d+:([^:]*):(\/.*)$/gm)) {
    const isVersion1 = controllers !== '';
    if (isVersion1 && !controllers.split(',').includes('cpu')) continue;
    for (let group = own, last = ''; group !== last; last = group, group = dirname(group)) {
      const folder = join(root, 'sys/fs/cgroup', isVersion1 ? 'cpu' : '', group);
      const [quota, period] = isVersion1
        ? [read(folder, 'cpu.cfs_quota_us'), read(folder, 'cpu.cfs_period_us')]
        : read(folder, 'cpu.max').split(' ');
      if (Number(quota) > 0) cpus = Math.min(cpus, Number(quota) / Number(period));
    }
  }
  return cpus;
}

export const usableCores = (): number => Math.max(1, Math.min(availableParallelism(), Math.floor(cpuQuota())));
