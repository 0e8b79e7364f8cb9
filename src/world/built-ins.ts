// The definitions that every world has. Kernels expect these components in the first mask word, which holds 31.
import { Collider, Solid } from '../features/collision/components.ts';
import type { AnyComponent } from '../core/definitions/component.ts';
import type { AnyEventType } from '../core/definitions/event.ts';
import { Child, ChildName, Parent, WorldTransform } from '../features/hierarchy/components.ts';
import { Joined, Left, Owner, Replicated } from '../features/replication/components.ts';
import { Player, PlayerInput } from '../features/input/components.ts';
import { Confine, Static, Transform, Velocity } from '../features/movement/components.ts';
import { Pattern } from '../features/movement/patterns.ts';
import { Animation, Camera, ScreenTransform, ScrollingBackground, Sprite } from '../features/view/components.ts';

export const BUILT_IN_COMPONENTS: readonly AnyComponent[] = [
  Transform,
  Velocity,
  Confine,
  Pattern,
  Static,
  Collider,
  Solid,
  Parent,
  Child,
  ChildName,
  WorldTransform,
  Sprite,
  Animation,
  Camera,
  ScreenTransform,
  ScrollingBackground,
  PlayerInput,
  Player,
  Replicated,
  Owner,
];

export const BUILT_IN_EVENTS: readonly AnyEventType[] = [Joined, Left];
