// A frame's records as two textures, a texel to a sprite. Uploading them is the page's only cost per sprite.
import { BufferImageSource } from 'pixi.js';
import type { RecordSources } from '../features/drawing/view/drawer.ts';
import { LOOKS_SINCE, RECORD_COUNT, type PackedFrame } from '../features/drawing/view/frame-buffers.ts';
import { FrameTexture } from '../features/drawing/view/frame-texture.ts';
import { RECORDS_PER_ROW } from '../features/drawing/view/kernels/format.ts';

export class RecordTextures {
  readonly sources: RecordSources;
  private readonly poses: FrameTexture;
  private readonly looks: FrameTexture;
  private looksSince = 0;

  constructor({ poses, looks }: PackedFrame) {
    this.poses = new FrameTexture({ BufferImageSource }, poses, RECORDS_PER_ROW);
    this.looks = new FrameTexture({ BufferImageSource }, looks, RECORDS_PER_ROW);
    this.sources = { poses: this.poses.source, looks: this.looks.source };
  }

  upload({ header, poses, looks }: PackedFrame): void {
    this.poses.upload(poses, header[RECORD_COUNT]);
    this.looks.upload(looks, header[LOOKS_SINCE] === this.looksSince ? 0 : header[RECORD_COUNT]);
    this.looksSince = header[LOOKS_SINCE];
  }

  destroy(): void {
    this.poses.source.destroy();
    this.looks.source.destroy();
  }
}
