// The entry `shoal-engine`: all that a game's own module, its worker and a headless program need.

// Definitions
export { defineComponent, type AnyComponent, type Component, type Part } from './definitions/component.ts';
export {
  defineEvent,
  type AnyEventType,
  type EventColumns,
  type EventType,
  type GameEvent,
} from './definitions/event.ts';
export { bitsField, entityField, intField } from './definitions/fields.ts';
export type { Columns, Field, Fields, NamedField, ReadonlyColumns, SomeValues, Values } from './definitions/fields.ts';
export {
  arrayField,
  defineResource,
  type ArrayField,
  type Resource,
  type ResourceValues,
} from './definitions/resource.ts';
export { defineGame, type Game, type GameOptions } from './world/game.ts';

// Systems
export type { Commands, Point } from './systems/commands.ts';
export { collision, defineSerialSystem, defineSystem, hierarchy, movement } from './systems/system.ts';
export type { ParallelSystemOptions, SerialSystemOptions, System, SystemOptions } from './systems/system.ts';
export type { Tick } from './systems/tick.ts';

// Worlds and threads
export { Worker } from '#platform';
export { serve } from '../workers/serve.ts';
export type { Query } from './entities/filter.ts';
export { NO_ENTITY, type Entities, type Entity, type Row, type Rows } from './entities/handles.ts';
export { ShoalError, type ErrorCode } from './errors.ts';
export type { Span, ThreadSpan, TickProfile } from './scheduling/timeline.ts';
export type { LoadOptions } from './snapshot/matching.ts';
export { createWorld } from './world/create-world.ts';
export type { WorldOptions } from './world/settings.ts';
export type { World, WorldStats } from './world/world.ts';

// Space
export type { Bounds } from './space/bounds.ts';
export { Confine, Static, Transform, Velocity } from './space/components.ts';
export { Pattern, type WaveOptions } from './space/patterns.ts';

// Input
export { Player, PlayerInput } from './input/components.ts';
export type { Input, InputResult } from './input/input.ts';

// Collision
export { box, circle, Collider, Solid, sphere } from './collision/components.ts';
export type { BoxOptions, ColliderOptions, Corner, SphereOptions } from './collision/components.ts';
export type { ContactPairs, Contacts } from './collision/contact-lists.ts';
export { aabbIntersect, sphereIntersect } from './collision/intersect.ts';
export type { NearestQuery, PointQuery, RayHit, RayQuery } from './collision/queries.ts';

// Hierarchy
export { childOf, definePrefab, type Prefab, type PrefabOptions } from './definitions/prefab.ts';
export type { LinkOptions } from './systems/commands.ts';
export { Child, Parent, WorldTransform } from './hierarchy/components.ts';

// Networking
export { Joined, Left, Owner, Replicated, senderField } from './replication/definitions.ts';
export type { ReplicateOptions } from './replication/options.ts';

// Math
export { exp, pow } from './math/exponentials.ts';
export { atan2, cos, sin, wrapAngle } from './math/trigonometry.ts';

// View
export { Animation, Camera, ScreenTransform, ScrollingBackground, Sprite } from './view/components.ts';
export { frameId, type Frame, type Frames } from './view/frames.ts';
