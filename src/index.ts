// The entry `shoal-engine`: all that a game's own module, its worker and a headless program need.

// Definitions
export { defineComponent, type AnyComponent, type Component, type Part } from './core/definitions/component.ts';
export {
  defineEvent,
  type AnyEventType,
  type EventColumns,
  type EventType,
  type GameEvent,
} from './core/definitions/event.ts';
export { bitsField, entityField, intField } from './core/definitions/fields.ts';
export type {
  Columns,
  EventFields,
  Field,
  Fields,
  ListField,
  NamedField,
  ReadonlyColumns,
  SomeValues,
  Values,
} from './core/definitions/fields.ts';
export { entityListField, textField } from './core/definitions/list-fields.ts';
export {
  arrayField,
  defineResource,
  type ArrayField,
  type Resource,
  type ResourceValues,
} from './core/definitions/resource.ts';
export { defineGame, type Game, type GameOptions } from './world/game.ts';
export type { Plugin } from './core/plugins/plugin.ts';
export { definePlugin, type PluginOptions } from './world/plugins.ts';

// Systems
export type { System } from './core/systems/system.ts';
export type { Commands } from './world/commands.ts';
export { defineJob, type JobOptions } from './world/jobs.ts';
export { defineSerialSystem, defineSystem } from './world/systems.ts';
export type { ParallelSystemOptions, SerialSystemOptions, SystemOptions } from './world/systems.ts';
export type { Tick } from './world/tick.ts';

// Worlds and threads
export { Worker } from '#platform';
export type { WorkerFactory } from './core/platform/types.ts';
export { serve } from '../workers/serve.ts';
export type { Query } from './core/entities/filter.ts';
export { NO_ENTITY, type Entities, type Entity, type Row, type Rows } from './core/entities/handles.ts';
export { ShoalError, type ErrorCode } from './core/errors.ts';
export type { Span, ThreadSpan, TickProfile } from './core/threads/timeline.ts';
export type { LoadOptions } from './core/files/matching.ts';
export type { SaveOptions } from './saving/compressed.ts';
export { createWorld } from './world/create-world.ts';
export type { WorldOptions } from './world/settings.ts';
export type { World, WorldStats } from './world/world.ts';

// Space
export type { Bounds } from './features/movement/bounds.ts';
export { Confine, Pattern, Static, Transform, Velocity, type WaveOptions } from './features/movement/components.ts';
export { movement } from './features/movement/index.ts';
export type { Point } from './features/movement/teleport.ts';

// Input
export { Player, PlayerInput } from './features/input/components.ts';
export type { Input, InputResult } from './features/input/input.ts';

// Collision
export { box, circle, Collider, sphere } from './features/collision/components.ts';
export { collision } from './features/collision/index.ts';
export type { BoxOptions, ColliderOptions, Corner, SphereOptions } from './features/collision/components.ts';
export type { ContactPairs, Contacts } from './features/collision/contact-lists.ts';
export { aabbIntersect, sphereIntersect } from './features/collision/intersect.ts';
export type { NearestQuery, PointQuery, RayQuery } from './features/collision/queries.ts';
export type { RayHit, RayHits } from './features/collision/ray-hits.ts';
export { Solid } from './features/solids/components.ts';
export { RealVelocity } from './features/real-velocity/components.ts';
export { realVelocities } from './features/real-velocity/index.ts';
export { capsule, orientedBox, type CapsuleOptions, type OrientedBoxOptions } from './features/oriented/shapes.ts';
export { orientedColliders } from './features/oriented/index.ts';

// Hierarchy
export { hierarchy } from './features/hierarchy/index.ts';
export { childOf, definePrefab, type Prefab, type PrefabOptions } from './features/hierarchy/prefab.ts';
export type { LinkOptions } from './features/hierarchy/commands.ts';
export { Child, Parent, WorldTransform } from './features/hierarchy/components.ts';

// Tile maps
export { tilemap, type Cell, type MapInfo, type Tilemap, type TilemapOptions } from './features/tilemap/index.ts';
export type { CreateMapOptions } from './features/tilemap/build.ts';
export type { CellRule, CostRule } from './features/tilemap/ground.ts';
export type { LoadedMap, LoadMapOptions } from './features/tilemap/load.ts';

// Networking
export {
  Despawned,
  Disconnected,
  ForEveryone,
  ForOwner,
  Joined,
  Left,
  LeftView,
  Owner,
  recipientField,
  Reconnected,
  Replicated,
  senderField,
} from './features/replication/components.ts';
export type { ClientView, ReplicateOptions } from './features/replication/options.ts';

// Math
export { exp, pow } from './core/math/exponentials.ts';
export { atan2, cos, sin, wrapAngle } from './core/math/trigonometry.ts';

// View
export { Animation, Camera, ScreenTransform, ScrollingBackground, Sprite } from './features/view/components.ts';
export { framesOf } from './features/view/atlas.ts';
export { frameId, type AtlasFrame, type Frame, type Frames } from './features/view/frames.ts';

// Navigation
export { Goal, Navigate } from './features/navigation/components.ts';
export { navigation, type Navigation, type NavigationOptions } from './features/navigation/index.ts';
export type { Waypoint } from './features/navigation/path-finder.ts';

// Effects
export { CameraLimits, CameraShake, CameraSnap } from './features/camera-effects/components.ts';
export { cameraEffects } from './features/camera-effects/index.ts';
export { Flash } from './features/flash/components.ts';
export { flashes } from './features/flash/index.ts';
export { HealthBar } from './features/health-bars/components.ts';
export { healthBars } from './features/health-bars/index.ts';
export { Label, LabelNumber, LabelText, labelText } from './features/labels/components.ts';
export { labels, type LabelsOptions } from './features/labels/index.ts';
export { Lifetime } from './features/lifetime/components.ts';
export { lifetimes } from './features/lifetime/index.ts';
export { Minimap, MinimapDot } from './features/minimap/components.ts';
export { minimaps } from './features/minimap/index.ts';
export { Trail } from './features/particles/components.ts';
export type { EffectOptions, EffectRange, OverLife } from './features/particles/effect.ts';
export { particles, type BurstOptions, type Particles } from './features/particles/index.ts';
export { SortByY } from './features/y-sort/components.ts';
export { ySorting } from './features/y-sort/index.ts';
