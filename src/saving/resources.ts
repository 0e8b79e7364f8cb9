// Resources in a snapshot: a word for each scalar field, and a section for each array.
import type { ThreadContext } from '../core/context.ts';
import { arrayNameOf, type FileWriter, type NumberArray } from '../core/files/file.ts';
import type { Install } from '../core/files/matching.ts';
import { wordsOf } from '../core/memory/words.ts';
import type { ResourceSlot } from '../core/messages/resources.ts';
import { describeFields, type Matcher, type StoredRecord } from './matcher.ts';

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
    const resource = matcher.definition('resources', name);
    return resource ? readResource(matcher, resources.slotOf(resource), name, record) : [];
  });
}

function readResource(matcher: Matcher, slot: ResourceSlot, owner: string, record: StoredRecord): Install[] {
  const { file } = matcher;
  const { resource } = slot;
  const what = `resource ${owner}`;
  const installs: Install[] = [];
  matcher.fields('resources', owner, resource.list, record.fields).forEach((field, i) => {
    if (!field) return;
    const word = file.int(field.word, what, -(2 ** 31), 2 ** 31 - 1);
    installs.push(() => void (wordsOf(slot.scalars[i])[0] = word));
  });
  for (const [name, { values }] of file.named(record.arrays, what)) {
    const stored = file.section(values, what);
    const arrays = slot.arrays as NumberArray[];
    const fits = (i: number): boolean =>
      arrayNameOf(arrays[i]) === arrayNameOf(stored) && arrays[i].length >= stored.length;
    const described = `the array ${owner}.${name} (${arrayNameOf(stored)} of ${stored.length})`;
    const index = matcher.field(
      'resources',
      [owner, name],
      described,
      resource.arrays.map(([field]) => field),
      fits,
    );
    if (index >= 0) installs.push(() => arrays[index].set(stored));
  }
  return installs;
}
