// The entry `shoal-engine/colyseus`. It imports nothing from Colyseus, so it serves any release from 0.16 on, and a page
// can load it too. Matchmaking, authentication and spreading rooms over processes are left to Colyseus.
export { colyseusLink, colyseusLinks, type ClientRoom } from './link.ts';
export type { RoomClient } from './client-link.ts';
export { gameRoom, type GameRoom, type RoomOptions } from './room.ts';
