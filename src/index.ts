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
export { entityListField, numberListField, textField } from './core/definitions/list-fields.ts';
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
export type { Renamed } from './core/versions.ts';
export { describeFile, type FileDescription } from './saving/describe-file.ts';
export type { OldSnapshot } from './saving/old-snapshot.ts';
export type { SaveOptions } from './saving/compressed.ts';
export { createWorld } from './world/create-world.ts';
export type { WorldOptions } from './world/settings.ts';
export type { World, WorldStats } from './world/world.ts';

// Space
export type { Bounds } from './features/physics/movement/bounds.ts';
export {
  Confine,
  Pattern,
  Static,
  Transform,
  Velocity,
  type WaveOptions,
} from './features/physics/movement/components.ts';
export { movement } from './features/physics/movement/index.ts';
export type { Point } from './features/physics/movement/teleport.ts';

// Input
export { Player, PlayerInput } from './features/gameplay/input/components.ts';
export type { Input, InputResult } from './features/gameplay/input/input.ts';

// Collision
export { box, circle, Collider, sphere } from './features/physics/collision/components.ts';
export { collision } from './features/physics/collision/index.ts';
export type { BoxOptions, ColliderOptions, Corner, SphereOptions } from './features/physics/collision/components.ts';
export type { ContactPairs, Contacts } from './features/physics/collision/contact-lists.ts';
export { aabbIntersect, sphereIntersect } from './features/physics/collision/intersect.ts';
export type { NearestQuery, PointQuery, RayQuery } from './features/physics/collision/queries.ts';
export type { RayHit, RayHits } from './features/physics/collision/ray-hits.ts';
export { Solid } from './features/physics/collision/components.ts';
export { Agent, AgentPush } from './features/physics/agents/components.ts';
export { agents } from './features/physics/agents/index.ts';
export { RealVelocity } from './features/physics/real-velocity/components.ts';
export { realVelocities } from './features/physics/real-velocity/index.ts';
export {
  capsule,
  orientedBox,
  type CapsuleOptions,
  type OrientedBoxOptions,
} from './features/physics/oriented/shapes.ts';
export { orientedColliders } from './features/physics/oriented/index.ts';

// Hierarchy
export { hierarchy } from './features/physics/hierarchy/index.ts';
export { childOf, definePrefab, type Prefab, type PrefabOptions } from './features/physics/hierarchy/prefab.ts';
export type { LinkOptions } from './features/physics/hierarchy/commands.ts';
export { Child, Parent, ScreenTransform, WorldTransform } from './features/physics/hierarchy/components.ts';

// Tile maps
export {
  tilemap,
  type Cell,
  type MapInfo,
  type Tilemap,
  type TilemapOptions,
} from './features/terrain/tilemap/index.ts';
export type { CreateMapOptions } from './features/terrain/tilemap/create.ts';
export type { CellRule, CostRule } from './features/terrain/tilemap/rules.ts';
export type { Area } from './features/terrain/tilemap/raster.ts';
export type { LoadedMap, LoadMapOptions } from './features/terrain/tilemap/load.ts';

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
} from './features/gameplay/replication/components.ts';
export type { ClientFog, ClientView, ReplicateOptions } from './features/gameplay/replication/options.ts';

// Math
export { exp, pow } from './core/math/exponentials.ts';
export { atan2, cos, sin, wrapAngle } from './core/math/trigonometry.ts';

// View
export { Animation, Camera, ScrollingBackground, Sprite } from './features/drawing/view/components.ts';
export { framesOf } from './features/drawing/view/atlas.ts';
export { frameId, type AtlasFrame, type Frame, type Frames } from './features/drawing/view/frames.ts';

// Navigation
export { Goal, Navigate } from './features/terrain/navigation/components.ts';
export { navigation, type Navigation, type NavigationOptions } from './features/terrain/navigation/index.ts';
export type { Waypoint } from './features/terrain/navigation/ground.ts';
export { MoveTo } from './features/terrain/orders/components.ts';
export { orders, type Orders } from './features/terrain/orders/index.ts';
export type { MarchOptions } from './features/terrain/orders/march.ts';

// Targets and sight
export { Target } from './features/gameplay/targeting/components.ts';
export { targeting } from './features/gameplay/targeting/index.ts';
export { Sight } from './features/terrain/vision/components.ts';
export { vision, type Vision, type VisionOptions } from './features/terrain/vision/index.ts';

// Effects
export { CameraLimits, CameraShake, CameraSnap } from './features/drawing/camera-effects/components.ts';
export { cameraEffects } from './features/drawing/camera-effects/index.ts';
export { Flash } from './features/drawing/flash/components.ts';
export { flashes } from './features/drawing/flash/index.ts';
export { HealthBar } from './features/drawing/health-bars/components.ts';
export { healthBars } from './features/drawing/health-bars/index.ts';
export { Label, LabelNumber, LabelText, labelText } from './features/drawing/labels/components.ts';
export { labels, type LabelsOptions } from './features/drawing/labels/index.ts';
export { Lifetime } from './features/gameplay/lifetime/components.ts';
export { lifetimes } from './features/gameplay/lifetime/index.ts';
export { Minimap, MinimapDot } from './features/drawing/minimap/components.ts';
export { minimaps } from './features/drawing/minimap/index.ts';
export { Trail } from './features/drawing/particles/components.ts';
export type { EffectOptions, EffectRange, OverLife } from './features/drawing/particles/effect.ts';
export { particles, type BurstOptions, type Particles } from './features/drawing/particles/index.ts';
export { SortByY } from './features/drawing/y-sort/components.ts';
export { ySorting } from './features/drawing/y-sort/index.ts';
export { Clip } from './features/drawing/clips/components.ts';
export { clips } from './features/drawing/clips/index.ts';
export { decals, type Decals, type DecalsOptions, type StampOptions } from './features/drawing/decals/index.ts';
export type { DecalOptions } from './features/drawing/decals/kinds.ts';
export { AmbientLight, Glow, Light, ShadowCaster } from './features/drawing/lights/components.ts';
export { lights, type LightsOptions } from './features/drawing/lights/index.ts';
export { Material } from './features/drawing/materials/components.ts';
export type { MaterialOptions, UniformValue } from './features/drawing/materials/definitions.ts';
export { materials } from './features/drawing/materials/index.ts';
export { dissolve, outline, teamColors, type MaterialNumber } from './features/drawing/materials/shipped.ts';
export type { DissolveOptions, OutlineOptions, TeamColorsOptions } from './features/drawing/materials/shipped.ts';
export { withDirections } from './features/drawing/view/directions.ts';

// Scripts
export type { Easing } from './features/gameplay/scripts/easings.ts';
export { defineScript, defineSerialScript, scripts } from './features/gameplay/scripts/index.ts';
export type { AnyScript, Script, ScriptOptions, SerialScriptOptions } from './features/gameplay/scripts/index.ts';
export type { ScriptProgress } from './features/gameplay/scripts/progress.ts';
export type { ScriptStep, ScriptSteps, StepMakers, TweenOptions } from './features/gameplay/scripts/steps.ts';
