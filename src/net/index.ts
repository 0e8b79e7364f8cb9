// The entry `shoal-engine/net`, for Node: servers, and clients with no page. A page joins with `play(game, { connect })`.
export { host, type Host, type HostOptions } from './server/host.ts';

// Other transports, bots and tests
export { createClient, type Client } from './client/client.ts';
export { webSocketLink, type WebSocketLike } from './client/web-socket-link.ts';
export type { DropReason, Link } from './link.ts';
export { createServer, type Drop, type Server, type ServerOptions } from './server/server.ts';
