// What the packing kernels, the TypeScript around them and the shaders agree on. This file is valid in both languages.
//
// A sprite's record is two texels of four words. Its pose:
//   0, 1  its centre, float32
//   2     how far the centre has moved since the previous frame, two float16
//   3     its angle, then its previous angle, in 65,536ths of a turn
// And its look:
//   0, 1  its width and height, float32, negative when mirrored
//   2     0xAARRGGBB
//   3     its style: the cell to show, flags, and the skew of its y axis in 2,048ths of half a turn
// A frame has all its poses and then all its looks, so that the page need not upload looks that have not changed.
export const TEXEL_WORDS = 4;
export const TEXEL_BYTES = 16;
export const RECORD_BYTES = 2 * TEXEL_BYTES;
export const ANGLES_WORD = 3;
export const COLOUR_WORD = 2;
export const STYLE_WORD = 3;
/** Records in one row of the page's textures. */
export const RECORDS_PER_ROW = 2048;

export const CELL_MASK = 0xffff;
export const ADDITIVE = 1 << 16;
export const TILED_X = 1 << 17;
export const TILED_Y = 1 << 18;
/** The picture gives only its outline, which the colour fills. */
export const SILHOUETTE = 1 << 19;
/** Lights leave it as it is. */
export const GLOWING = 1 << 20;
export const SKEW_SHIFT = 21;

// The cells that need no texture. Odd ones are round.
export const CELL_BOX = 0;
export const CELL_DISC = 1;
export const CELL_BOX_OUTLINE = 2;
export const CELL_DISC_OUTLINE = 3;
/** An upright bar. It has the colour of its empty part in place of its angles, and how full it is in place of a skew. */
export const CELL_BAR = 4;
export const BAR_STEPS = 2047;
export const FIRST_PICTURE_CELL = 5;

/** The side of a plain shape that nothing gives a size. */
export const PLAIN_SIZE = 8;

// A frame's records are ordered by layer.
export const LAYER_BACK = 0;
export const LAYER_WORLD = 1;
export const LAYER_FRONT = 2;
export const LAYER_OVERLAY = 3;
/** The count of extra sprites follows those of the layers. extras.ts has their words, and those of a track. */
export const EXTRA_COUNT = 4;
export const EXTRA_WORDS = 2;
export const TRACK_WORDS = 4;

/** Textures in one draw call. WebGL2 promises a fragment shader 16, and lights and materials may take the rest. */
export const TEXTURE_SLOTS = 12;
/** In place of a texture's number, for a cell whose texture the page does not have. */
export const NO_SOURCE = -1;
/** A run is one draw call: its layer, its first record, how many it has, its first `zIndex`, and each slot's texture. */
export const RUN_DEPTH = 3;
export const RUN_SOURCES = 4;
/** How many different values of `zIndex` plugins can draw at, and bands can end at. */
export const MAX_CUTS = 1024;
export const RUN_WORDS = RUN_SOURCES + TEXTURE_SLOTS;

/** An entry of the frame table; see frame-table.ts. */
export const FRAME_WORDS = 8;

// The lens: float32 values that say what is being looked at.
export const LENS_X = 0;
export const LENS_Y = 1;
export const LENS_REACH_X = 2;
export const LENS_REACH_Y = 3;
/** How far the camera is from where the view would be without one. */
export const LENS_PAN_X = 4;
export const LENS_PAN_Y = 5;
/** 1 if the camera did not travel to where it is. */
export const LENS_CUT = 6;
/** Which way along the world's y is down in a picture: 1 or −1. */
export const LENS_DOWN = 7;
export const LENS_VIEW_WIDTH = 8;
export const LENS_VIEW_HEIGHT = 9;
export const LENS_ZOOM = 10;
/** The shot at the end of the glide. */
export const LENS_SHOT_X = 11;
export const LENS_SHOT_Y = 12;
export const LENS_WORDS = 13;

/** The bits of a sort key that one pass orders by. */
export const DIGIT_BITS = 11;
/** A piece is one work item's share of the visible sprites. Each has a cache line. */
export const PIECE_BYTES = 64;
/** The columns of a draft; see draft.ts. */
export const DRAFT_COLUMNS = 12;
