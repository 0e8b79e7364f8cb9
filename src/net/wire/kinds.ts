// The first byte of each message says what it is.

/** Client to server, until it is welcomed: a piece of its hello. */
export const HELLO = 1;
/** Either way: the connection ends, and why. */
export const GOODBYE = 2;
/** Either way: a piece of the reliable stream. */
export const CHUNK = 3;
/** Client to server, every tick: inputs and acknowledgements. */
export const REPORT = 4;
/** Server to client, with every frame: the clock, acknowledgements and the confirmed player. */
export const STATUS = 5;
/** Server to client: the poses of fast movers, which the next frame makes obsolete. */
export const POSES = 6;

// The messages within the reliable streams. Lockstep has more of its own.

/** From the server: which client this is. A whole state follows. */
export const WELCOME = 1;
/** From the server: what has changed. */
export const FRAME = 2;
/** From a client: some of the game's `clientEvents`. */
export const EVENTS = 3;
