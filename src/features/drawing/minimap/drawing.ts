// The page's side. The lead packs all that a minimap shows, so this only says where the minimap is.
import type { Drawer, DrawingHost } from '../view/drawer.ts';
import { partOf } from '../view/frame-buffers.ts';
import { minimapMemory, readPanel } from './memory.ts';

export function createDrawer({ heap }: DrawingHost): Drawer {
  const { shownPanels } = heap.get(minimapMemory);
  return { minimap: ({ frameIndex }) => readPanel(partOf(shownPanels, frameIndex)) };
}
