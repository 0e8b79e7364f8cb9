// Declaring a job: a system over a range of numbers instead of rows.
import { checkInteger, checkRecord, refuse } from '../core/checks.ts';
import type { ReadonlyResourceValues, Resource, ResourceValues } from '../core/definitions/resource.ts';
import { ShoalError } from '../core/errors.ts';
import type { Job, System } from '../core/systems/system.ts';
import { checkCommon, SERIAL_KEYS, type SystemOptions } from './systems.ts';
import type { Tick } from './tick.ts';

/** Resources under the names by which `run` gets them. */
export type ResourceMap = Record<string, Resource>;
type NoResources = Record<never, never>;
type FieldsOf<R> = R extends Resource<infer F> ? F : never;

/** The resources that a job asked for. Only the arrays of those in `writes` can be written. */
export type JobResources<Reads, Writes> = {
  readonly [K in keyof Reads]: ReadonlyResourceValues<FieldsOf<Reads[K]>>;
} & {
  readonly [K in keyof Writes]: Readonly<ResourceValues<FieldsOf<Writes[K]>>>;
};

/** A job's declaration. */
export interface JobOptions<Reads = ResourceMap, Writes = ResourceMap> extends SystemOptions {
  /** In each tick, `run` is given every whole number from 0 up to this, once. */
  count: number;
  reads?: Reads;
  /** The job may write these resources' arrays. An element that one number writes, no other may read. */
  writes?: Writes;
  /** Called on any thread, for the numbers `start ≤ i < end`. `tick.random` takes such a number in place of a row. */
  run(start: number, end: number, resources: JobResources<Reads, Writes>, tick: Tick<number>): void;
}

const MAX_COUNT = 2 ** 30;

/** Declares a system that runs on every thread over a range of numbers: the cells of a fog of war, say. */
export function defineJob<Reads extends ResourceMap = NoResources, Writes extends ResourceMap = NoResources>(
  options: JobOptions<Reads, Writes>,
): System {
  checkCommon('defineJob', options, [...SERIAL_KEYS, 'count', 'reads', 'writes']);
  const job: Job = { ...options, kind: 'job', reads: options.reads ?? {}, writes: options.writes ?? {} };
  checkInteger(`"count" of ${job.name}`, job.count, 0, MAX_COUNT);
  for (const key of ['reads', 'writes'] as const) {
    const name = `"${key}" of ${job.name}`;
    for (const each of Object.values(checkRecord(name, job[key], 'an object such as { heat: Heat }')))
      if (each?.kind !== 'resource') refuse(`each of ${name}`, 'a resource', each);
  }
  const twice = Object.keys(job.reads).find((alias) => Object.hasOwn(job.writes, alias));
  if (twice === undefined) return job;
  throw new ShoalError(
    'INVALID_DEFINITION',
    `${job.name} uses the name "${twice}" twice. What it writes, it can read.`,
  );
}
