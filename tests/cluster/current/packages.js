export { Room, Server } from '@colyseus/core';
export { RedisDriver } from '@colyseus/redis-driver';
export { RedisPresence } from '@colyseus/redis-presence';
export { Client } from '@colyseus/sdk';
export { WebSocketTransport } from '@colyseus/ws-transport';
