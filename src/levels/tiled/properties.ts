// Tiled's custom properties, with their types.
import type { LevelProperties, LevelValue } from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';

/** Tiled 1.9 wrote `class` where the versions before and after it write `type`. */
export function typeOf(owner: Fields): string {
  return owner.text('class', '') || owner.text('type', '');
}

export function propertiesOf(owner: Fields, key = 'properties'): LevelProperties {
  // Before 1.2, JSON had an object of values.
  if (!Array.isArray(owner.raw[key])) return owner.child(key).raw as LevelProperties;
  return Object.fromEntries(owner.list(key).map((property) => [property.text('name'), valueOf(property)]));
}

function valueOf(property: Fields): LevelValue {
  switch (property.text('type', 'string')) {
    case 'int':
    case 'float':
    case 'object':
      return property.number('value');
    case 'bool':
      return property.flag('value', false);
    case 'class':
      // XML nests properties; JSON has the members' values.
      return propertiesOf(property, typeof property.raw.value === 'object' ? 'value' : 'properties');
    case 'list':
      return property.list(Array.isArray(property.raw.value) ? 'value' : 'items').map(valueOf);
    default:
      return (property.raw.value ?? '') as LevelValue;
  }
}
