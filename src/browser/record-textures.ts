// A frame's records as two textures, a texel to a sprite. Uploading them is the page's only cost per sprite.
import { BufferImageSource } from 'pixi.js';
import { RECORDS_PER_ROW, TEXEL_WORDS } from '../features/drawing/view/kernels/format.ts';
import { LOOKS_SINCE, RECORD_COUNT, type PackedFrame } from '../features/drawing/view/frame-buffers.ts';

const ROW_WORDS = RECORDS_PER_ROW * TEXEL_WORDS;
/** A texture that has to grow gets this much more than it needs. */
const HEADROOM = 1.5;

function textureOf(words: Uint32Array): BufferImageSource {
  const resource = words.subarray(0, ROW_WORDS);
  return new BufferImageSource({ resource, width: RECORDS_PER_ROW, height: 1, scaleMode: 'nearest' });
}

/** The texture's resource is always the page's own frame, so pixi can upload it again after losing its context. */
function fill(texture: BufferImageSource, words: Uint32Array, changedCount: number): void {
  const rows = Math.ceil(changedCount / RECORDS_PER_ROW);
  const grows = rows > texture.height;
  const height = grows ? Math.min(Math.ceil(rows * HEADROOM), words.length / ROW_WORDS) : texture.height;
  texture.resource = words.subarray(0, height * ROW_WORDS);
  if (grows) texture.resize(RECORDS_PER_ROW, height);
  else if (rows > 0) texture.update(0, rows * RECORDS_PER_ROW);
}

export class RecordTextures {
  readonly poses: BufferImageSource;
  readonly looks: BufferImageSource;
  private looksSince = 0;

  constructor({ poses, looks }: PackedFrame) {
    this.poses = textureOf(poses);
    this.looks = textureOf(looks);
  }

  upload({ header, poses, looks }: PackedFrame): void {
    fill(this.poses, poses, header[RECORD_COUNT]);
    fill(this.looks, looks, header[LOOKS_SINCE] === this.looksSince ? 0 : header[RECORD_COUNT]);
    this.looksSince = header[LOOKS_SINCE];
  }

  destroy(): void {
    this.poses.destroy();
    this.looks.destroy();
  }
}
