// The entry `shoal-engine/net`, for Node: servers, and clients with no page. A page joins with `play(game, { connect })`.
export { host, type Host, type HostOptions } from './server/host.ts';

// Other transports, bots and tests
export { createClient, type Client, type ClientOptions } from './client/client.ts';
export { webSocketLink, type WebSocketLike } from './client/web-socket-link.ts';
export type { DropReason, Link } from './link.ts';
export type { Desync } from './lockstep/desync.ts';
export type { Applicant, Verdict } from './server/admission.ts';
export type { Drop, ServerOptions } from './server/options.ts';
export { createServer, type Server } from './server/server.ts';
