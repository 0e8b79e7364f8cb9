// A texture that a plugin draws into, before pixi begins to draw the canvas.
import { Container, Matrix, RenderTexture, type Renderer, type TEXTURE_FORMATS } from 'pixi.js';
import type { Offscreen } from '../features/drawing/view/drawer.ts';

const TRANSPARENT = [0, 0, 0, 0];

export function createOffscreen(renderer: Renderer, format: TEXTURE_FORMATS = 'rgba8unorm'): Offscreen {
  // A texture of integers cannot be filtered.
  const scaleMode = format.endsWith('int') ? 'nearest' : 'linear';
  const target = RenderTexture.create({
    width: 1,
    height: 1,
    resolution: 1,
    antialias: false,
    format,
    scaleMode,
    dynamic: true,
  });
  const [container, transform] = [new Container(), new Matrix()];
  const { source } = target;
  return {
    source,
    resize: (width, height) => void source.resize(width, height),
    draw(mesh, { x, y, width, height }, clear) {
      const [scaleX, scaleY] = [source.width / width, source.height / height];
      transform.set(scaleX, 0, 0, scaleY, (width / 2 - x) * scaleX, (height / 2 - y) * scaleY);
      if (mesh.parent !== container) {
        container.removeChildren();
        container.addChild(mesh);
      }
      // WebGL warns of a draw call with no vertices.
      mesh.visible = mesh.geometry.count > 0;
      renderer.render({ container, target, transform, clear, clearColor: TRANSPARENT });
    },
    destroy() {
      container.destroy();
      target.destroy(true);
    },
  };
}
