// The numbers that decide how a crowd behaves. A change to any of them changes what games compute.

// Who gives way
/** A friend who stands in the way counts with this share of its mass. */
export const MAKE_WAY: f32 = 0.25;
/** An enemy who stands holds its ground against any agent that is less than this many times as heavy. */
export const MUCH_HEAVIER: f32 = 4;
/** An agent that takes more than this share of a pair's parting is shoved: no other push can keep it there. */
export const SHOVED: f32 = 0.95;

// Steering
/** An agent whose step is less than this share of its radius stands. */
export const LEAST_STEP: f32 = 0.0005;
/** An agent gives up this much of its step for each unit that it overlaps those ahead, at its share of the parting. */
export const BRAKE: f32 = 1.8;
/** It steps aside by this many times the speed at which it closes on another, at the same share. */
export const SIDESTEP: f32 = 1.1;
/** A full turn costs this share of the way forward. */
export const TURN_COST: f32 = 0.5;
/** Two that meet within this slope of head on both turn to their right, so that lanes form. */
export const KEEP_RIGHT: f32 = 0.1;
/** Friends squeeze past each other when the cosine between their headings is below this. */
export const OPPOSED: f32 = -0.5;
/** Then they do not brake, and their overlap counts as no deeper than this share of the difference of their steps. */
export const SQUEEZE: f32 = 0.18;

// Parting
/** The pushes are divided by the sum of an agent's shares, or by this if that is more, which keeps a pile stable. */
export const LEAST_WEIGHT: f32 = 3;
/** This share of a push carries over to the next tick, while the agent still overlaps another. */
export const CARRIED: f32 = 0.85;
/** A push of less than this share of the radius is dropped, so that a crowd comes to rest. */
export const LEAST_PUSH: f32 = 0.002;
/** Along each axis it is at most this share, so that a crowd cannot throw an agent deep into what it must not enter. */
export const MOST_PUSH: f32 = 0.5;
