// The commands that link entities, and those that spawn or add prefabs and `childOf`.
import { checkKeys, refuse } from '../../../core/checks.ts';
import type { CommandReader } from '../../../core/commands/reader.ts';
import type { CommandWriter } from '../../../core/commands/writer.ts';
import { ComponentPart, type Part } from '../../../core/definitions/component.ts';
import { NO_ENTITY, NO_ROW, type Entity } from '../../../core/entities/handles.ts';
import type { FeatureCommand } from '../../../core/plugins/plugin.ts';
import type { Links } from './links.ts';
import { checkedBlueprint, emptyBlueprint, nodesOf, type Blueprint } from './prefab.ts';

/** What `adopt` and `detach` take. */
export interface LinkOptions {
  /** Rewrites the child's `Transform` so that it stays where it is. Otherwise its local values are kept. */
  keepWorld?: boolean;
}

const LINK_KEYS = ['keepWorld'];

export function keepsWorld(options: LinkOptions | undefined): boolean {
  if (options === undefined) return false;
  const { keepWorld = false } = checkKeys('a link', options, LINK_KEYS);
  return typeof keepWorld === 'boolean' ? keepWorld : refuse('"keepWorld"', 'true or false', keepWorld);
}

export const Link = { addChild: 0, adopt: 1, detach: 2, removeChild: 3 } as const;

export function queueLink(writer: CommandWriter, link: number, parent: Entity, child: Entity, keepWorld = false): void {
  writer.checkEntity(parent);
  writer.checkEntity(child);
  writer.open(linkCommand);
  writer.write(link);
  writer.write(parent);
  writer.write(child);
  writer.write(Number(keepWorld));
}

export const linkCommand: FeatureCommand<Links> = {
  apply(links, reader) {
    const link = reader.read();
    const parent = reader.readRow();
    const child = reader.readRow();
    const keepWorld = reader.read() === 1;
    if (child < 0 || (parent < 0 && link !== Link.detach)) return;
    if (link === Link.addChild) links.addChild(parent, child);
    else if (link === Link.removeChild) links.removeChild(parent, child);
    else links.adopt(parent, child, keepWorld);
  },
};

/** In the stream, in place of an entity that was not given. */
const NONE = -1;

/** Adds parts to `target`, or spawns them without one. The whole tree travels, so a game need not list its prefabs. */
export function queueBuild(writer: CommandWriter, parts: readonly Part[], target?: Entity): void {
  const blueprint = checkedBlueprint(writer.table, parts);
  const entities = [blueprint.parent, target].map((entity) =>
    entity === undefined ? NONE : writer.checkEntity(entity),
  );
  writer.open(buildCommand);
  writer.writeNumbers(entities);
  for (const { parts, names } of nodesOf(blueprint)) {
    writer.writeParts(parts);
    writer.write(names.length);
    writer.writeNumbers(names);
  }
}

export const buildCommand: FeatureCommand<Links> = {
  apply(links, reader) {
    const [parent, target] = [reader.readEntity(), reader.readEntity()];
    const blueprint = readBlueprint(reader);
    const [parentRow, row] = [parent, target].map((entity) => (entity === NONE ? NO_ROW : reader.table.rowOf(entity)));
    const spawns = target === NONE;
    // A child whose parent has died is dropped, as it would have died with it.
    const isWanted = (spawns || row >= 0) && (parent === NONE || parentRow >= 0);
    let built = NO_ENTITY;
    try {
      if (isWanted && reader.hasRoomFor(blueprint.size - Number(!spawns)))
        built = links.build(blueprint, row, parentRow);
    } finally {
      if (spawns) reader.noteSpawn(built);
    }
  },
};

function readBlueprint(reader: CommandReader): Blueprint {
  const nodes = [emptyBlueprint()];
  for (const { parts, names, children } of nodes) {
    for (let left = reader.read(); left > 0; left--) {
      const { component } = reader.table.slots[reader.read()];
      parts.push(new ComponentPart(component, reader.readValues(component.list, [])));
    }
    for (let left = reader.read(); left > 0; left--) {
      const child = emptyBlueprint();
      names.push(reader.read());
      children.push(child);
      nodes.push(child);
    }
  }
  nodes[0].size = nodes.length;
  return nodes[0];
}
