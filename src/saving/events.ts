// The events that some system has yet to see. Each system's place in a log is stored under its name.
import { formatCount, ShoalError } from '../core/errors.ts';
import type { EventLog } from '../core/messages/events.ts';
import type { ItemLog } from '../core/messages/item-log.ts';
import type { System } from '../core/systems/system.ts';
import type { ThreadContext } from '../core/context.ts';
import type { FileReader, FileWriter } from '../core/files/file.ts';
import type { Install } from '../core/files/matching.ts';
import { describeFields, type Matcher, type StoredRecord } from './matcher.ts';
import { wordsOf } from '../core/memory/words.ts';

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
    const type = matcher.definition('events', name, `pending ${name} events`);
    return type ? [readLog(matcher, context, context.events.logOf(type), record)] : [];
  });
}

function readLog(matcher: Matcher, context: ThreadContext, log: EventLog, record: StoredRecord): Install {
  const { file } = matcher;
  const { settings } = context;
  const { name, list } = log.type;
  const what = `log of ${name} events`;
  const count = file.int(record.count, what, 0, 2 ** 31 - 1);
  const fields = matcher.fields('events', record.name as string, list, record.fields);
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
  const readers = [...file.named(record.readers, what)].map(([reader, { seen }]) => ({
    system: matcher.find('systems', reader),
    seen: file.int(seen, what, 0, count),
  }));
  const cursors = cursorsOf(context, readers, end);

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

/**
 * How many of a log's events each of the game's systems has had. A system that the file lacks reads from where it stands
 * in the order: as a removed system that stood there, or else as the next system. `end` is the last tick's end.
 */
function cursorsOf(
  { schema, settings }: ThreadContext,
  readers: { system?: System; seen: number }[],
  end: number,
): number[] {
  const cursors: number[] = [];
  for (let i = schema.systems.length - 1, place = readers.length; i >= 0; i--) {
    const own = readers.findIndex(({ system }) => system === schema.systems[i]);
    if (own >= 0) place = own;
    else if (place > 0 && !readers[place - 1].system) place--;
    cursors[i] = own < 0 && settings.rules < 3 ? end : (readers[place]?.seen ?? end);
  }
  return cursors;
}

/** `end` is the number of events up to the last tick's end. Any others were sent after that tick. */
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
