// Resources, and the events that some reader has yet to see. Each system's place in a log is stored under its name.
import { formatCount, ShoalError } from '../core/errors.ts';
import type { EventLog } from '../core/messages/events.ts';
import type { ItemLog } from '../core/messages/item-log.ts';
import type { ResourceSlot } from '../core/messages/resources.ts';
import type { ThreadContext } from '../core/context.ts';
import { arrayNameOf, type FileReader, type FileWriter, type NumberArray } from '../core/files/file.ts';
import { describeFields, type Install, type Matcher } from '../core/files/matching.ts';
import { wordsOf } from '../core/memory/words.ts';

export function saveResources(file: FileWriter, { resources }: ThreadContext): object[] {
  return resources.slots.map(({ resource, scalars, arrays }) => ({
    name: resource.name,
    fields: describeFields(resource.list, (i) => ({ word: wordsOf(scalars[i])[0] })),
    arrays: resource.arrays.map(([name], i) => ({ name, values: file.add(arrays[i] as NumberArray) })),
  }));
}

export function readResources(matcher: Matcher, { resources }: ThreadContext): Install[] {
  const { file } = matcher;
  return [...file.named(file.manifest.resources, 'list of resources')].flatMap(([name, record]) => {
    const slot = resources.slots.find(({ resource }) => resource.name === name);
    if (!slot) matcher.unknown(`the resource ${name}`);
    return slot ? readResource(matcher, slot, record) : [];
  });
}

function readResource(matcher: Matcher, slot: ResourceSlot, record: Record<string, unknown>): Install[] {
  const { file } = matcher;
  const { resource } = slot;
  const what = `resource ${resource.name}`;
  const installs: Install[] = [];
  matcher.fields(resource.list, record.fields).forEach((field, i) => {
    if (!field) return;
    const word = file.int(field.word, what, -(2 ** 31), 2 ** 31 - 1);
    installs.push(() => void (wordsOf(slot.scalars[i])[0] = word));
  });
  for (const [name, { values }] of file.named(record.arrays, what)) {
    const stored = file.section(values, what);
    const array = slot.arrays[resource.arrays.findIndex(([field]) => field === name)] as NumberArray | undefined;
    const fits = array && arrayNameOf(array) === arrayNameOf(stored) && array.length >= stored.length;
    if (fits) installs.push(() => array.set(stored));
    else matcher.unknown(`the array ${resource.name}.${name} (${arrayNameOf(stored)} of ${stored.length})`);
  }
  return installs;
}

export function saveEvents(file: FileWriter, { events, schema: { systems } }: ThreadContext): object[] {
  return events.logs
    .filter((log) => log.length > 0)
    .map(({ type, columns, lists, cursors, length, window }) => ({
      name: type.name,
      count: length,
      fields: describeFields(type.list, (i) => {
        const items = lists.find(({ list }) => list.field === i)?.between(0, length);
        return { values: file.add(wordsOf(columns[i].subarray(0, length))), items: items && file.add(items) };
      }),
      lastTick: window,
      readers: systems.map(({ name }, i) => ({ name, seen: cursors[i] })),
    }));
}

export function readEvents(matcher: Matcher, context: ThreadContext): Install[] {
  const { file } = matcher;
  return [...file.named(file.manifest.events, 'list of events')].flatMap(([name, record]) => {
    const log = context.events.logs.find(({ type }) => type.name === name);
    if (!log) matcher.unknown(`pending ${name} events`);
    return log ? [readLog(matcher, context, log, record)] : [];
  });
}

function readLog(
  matcher: Matcher,
  { schema, settings }: ThreadContext,
  log: EventLog,
  record: Record<string, unknown>,
): Install {
  const { file } = matcher;
  const { name, list } = log.type;
  const what = `log of ${name} events`;
  const count = file.int(record.count, what, 0, 2 ** 31 - 1);
  const fields = matcher.fields(list, record.fields);
  const columns = fields.map((field) => field && file.sectionOf(Int32Array, field.values, what, count));
  const lastTick = file.list(record.lastTick, what);
  const end = file.int(lastTick[1], what, 0, count);
  if (Math.max(end, count - end) > settings.maxEvents) {
    throw new ShoalError(
      'EVENT_LIMIT',
      `this snapshot has ${formatCount(count)} ${name} events pending; this world holds ` +
        `${formatCount(settings.maxEvents)}. Raise "maxEvents" in createWorld or play.`,
    );
  }
  const start = file.int(lastTick[0], what, 0, end);
  const readers = file.named(record.readers, what);
  // A system that the game has gained starts with the events that came after the last tick.
  const cursors = schema.systems.map((system) => file.int(readers.get(system.name)?.seen ?? end, what, 0, count));

  const lists = log.lists.map((items) => {
    const { field } = items.list;
    return readItems(
      file,
      `${name}.${list.names[field]}`,
      items,
      fields[field]?.items,
      columns[field] ?? new Int32Array(count),
      end,
    );
  });

  return () => {
    for (const install of lists) install();
    columns.forEach((stored, i) => {
      if (stored) wordsOf(log.columns[i]).set(stored);
      else log.columns[i].fill(list.defaults[i], 0, count);
    });
    log.restore(count, start, end, cursors);
  };
}

/** `end` parts the events of the last tick from those that came after it. */
function readItems(
  file: FileReader,
  name: string,
  log: ItemLog,
  stored: unknown,
  lengths: Int32Array,
  end: number,
): Install {
  const what = `items of ${name}`;
  const starts = [0];
  for (const length of lengths) starts.push(starts.at(-1)! + file.int(length, what, 0, 2 ** 31 - 1));
  const total = starts.at(-1)!;
  const items = stored === undefined && total === 0 ? [] : file.sectionOf(Uint32Array, stored, what, total);
  if (lengths.some((length) => length > log.list.maxLength) || Math.max(starts[end], total - starts[end]) > log.limit) {
    throw new ShoalError(
      'EVENT_LIMIT',
      `this snapshot has more pending in ${name} than fits. Give the field a greater length.`,
    );
  }
  return () => {
    log.starts.set(starts);
    log.items.set(items);
  };
}
