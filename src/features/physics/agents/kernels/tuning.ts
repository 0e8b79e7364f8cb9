// The numbers that decide how a crowd behaves.

export const SQUEEZE: f32 = 0.35;
export const OPPOSED: f32 = -0.5;
export const KEEP_RIGHT: f32 = 0.1;
export const SIDESTEP: f32 = 0.7;
export const MAKE_WAY: f32 = 0.25;
export const LEAST_WEIGHT: f32 = 1;
export const CROWDING: f32 = 0.7;
export const CARRIED_AGAINST: f32 = 0;
export const LEAST_PUSH: f32 = 0.002;
export const YIELD: f32 = 1.5;
export const SIDE_DEPTH: f32 = 1;
export const CARRIED: f32 = 0.5;
export const MOST_LOST: f32 = 1;
