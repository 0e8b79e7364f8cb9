// The definitions that every world has. Kernels expect these components in the first mask word, which holds 31.
import { Collider, Solid } from '../collision/components.ts';
import type { AnyComponent } from '../definitions/component.ts';
import type { AnyEventType } from '../definitions/event.ts';
import { Child, ChildName, Parent, WorldTransform } from '../hierarchy/components.ts';
import { Joined, Left, Owner, Replicated } from '../replication/definitions.ts';
import { Player, PlayerInput } from '../input/components.ts';
import { Confine, Static, Transform, Velocity } from '../space/components.ts';
import { Pattern } from '../space/patterns.ts';
import { Animation, Camera, ScreenTransform, ScrollingBackground, Sprite } from '../view/components.ts';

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
