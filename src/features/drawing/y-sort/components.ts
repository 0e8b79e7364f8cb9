import { componentsOf } from '../../../core/definitions/component.ts';

const defineOwn = componentsOf('ySorting');

/**
 * Among the sprites of one `zIndex`, draws those that are lower on the screen in front. Its descendants are sorted with
 * it. It needs the plugin `ySorting`.
 */
export const SortByY = defineOwn('SortByY', {
  /** Added to the entity's y in the world, to give the y of its feet. */
  offset: 0,
});
