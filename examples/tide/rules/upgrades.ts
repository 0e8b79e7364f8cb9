// At dawn the keepers take one of three upgrades. Each can be taken again.
import type { Tick, World } from 'shoal-engine';
import { Siege } from './siege.ts';

/** `gain` is what each rank adds, as a share. */
export const UPGRADES = [
  { id: 'harpoon', gain: 0.6, name: 'Barbed harpoons', text: 'Harpoons go through 60% more crabs.' },
  { id: 'lens', gain: 0.5, name: 'Polished lenses', text: 'Beams burn 50% hotter.' },
  { id: 'mortar', gain: 0.15, name: 'Heavy shells', text: 'Mortar blasts are 15% wider.' },
  { id: 'wall', gain: 1, name: 'Granite', text: 'Walls and towers stand twice as long.' },
  { id: 'keeper', gain: 1, name: 'Strong coffee', text: 'Your gun hits twice as hard. The horn is ready sooner.' },
  { id: 'pearl', gain: 0.4, name: 'Pearl diver', text: 'Pearls are worth 40% more.' },
  { id: 'lighthouse', gain: 1, name: 'Burning glass', text: 'The lighthouse’s own beam scorches what it passes over.' },
] as const;

/** 1, and more for each rank of the upgrade. */
export function boost(from: World | Tick, id: (typeof UPGRADES)[number]['id']): number {
  const index = UPGRADES.findIndex((upgrade) => upgrade.id === id);
  return 1 + UPGRADES[index].gain * from.resource(Siege).ranks[index];
}

export function dealOffers(world: World): void {
  const { offers } = world.resource(Siege);
  const deck = UPGRADES.map((_, index) => index);
  for (let i = 0; i < offers.length; i++) [offers[i]] = deck.splice(Math.floor(world.random() * deck.length), 1);
}
