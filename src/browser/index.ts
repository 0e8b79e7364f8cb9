// The entry `shoal-engine/browser`: running and drawing a game in a page. It is the only one that imports pixi.
export type { Point2, Shot, ViewOptions } from '../features/drawing/view/projection.ts';
export type { App, AppStats, PickFilter } from './app.ts';
export { texturesOf } from './atlas-textures.ts';
export type { BandOptions } from './bands.ts';
export type { ServerConnection } from './connection.ts';
export type { Bindings, Controls, PlayerControls } from './controls/options.ts';
export type { ErrorHandler } from './failures.ts';
export type { Layers } from './picture.ts';
export { play, type PlayOptions } from './play.ts';
export type { Textures } from './textures.ts';

// For `connect`, with a transport of your own
export { webSocketLink, type WebSocketLike } from '../net/client/web-socket-link.ts';
export type { DropReason, Link } from '../net/link.ts';
