// Which parallel phases a world really shares out, read from its profile.
import type { World } from 'shoal-engine';

/**
 * Profiles the next ticks. On a busy machine the lead may take every item of a forked phase itself, but it then still
 * waits at the join, and it waits nowhere else.
 */
export function watchPhases(world: World, ticks: number) {
  const [all, forked] = [new Set<string>(), new Set<string>()];
  for (let tick = 0; tick < ticks; tick++) {
    world.profile().threads.forEach((spans, thread) => {
      spans.forEach(({ kind, name }, i) => {
        if (kind !== 'parallel') return;
        all.add(name);
        if (thread > 0 || spans[i + 1]?.kind === 'wait') forked.add(name);
      });
    });
  }
  return { all: [...all], forked: [...forked], neverForked: [...all].filter((name) => !forked.has(name)) };
}
