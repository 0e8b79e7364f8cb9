// The page's side: it compiles the game's shaders, and uploads each frame's materials and numbers beside its records.
import type { Drawer, DrawingHost, DrawingModule } from '../view/drawer.ts';
import { partOf } from '../view/frame-buffers.ts';
import { FrameTexture } from '../view/frame-texture.ts';
import { RECORDS_PER_ROW } from '../view/kernels/format.ts';
import type { Definition, UniformValue } from './definitions.ts';
import { shadingMemory } from './memory.ts';
import { compileError, fragmentShader, vertexShader } from './shaders.ts';
import { GameUniforms } from './uniforms.ts';

type Uniforms = ReadonlyMap<string, UniformValue>;

function createDrawer(host: DrawingHost, definitions: readonly Definition[], declared: Uniforms): Drawer {
  const shaders = { vertex: vertexShader(definitions), fragment: fragmentShader(definitions, declared) };
  const errors = host.compileErrors({ ...shaders, resources: {} });
  if (errors) throw compileError(definitions, errors);

  const memory = host.heap.get(shadingMemory);
  const materials = new FrameTexture(host.pixi, partOf(memory.materials, 0), RECORDS_PER_ROW, 'r8uint');
  const numbers = new FrameTexture(host.pixi, partOf(memory.numbers, 0), RECORDS_PER_ROW, 'rg32uint');
  const { group, sources, settable } = new GameUniforms(host.pixi, declared);
  const resources = { game: group, uMaterials: materials.source, uNumbers: numbers.source };
  let [uploadedFrame, materialsSince] = [0, 0];
  return {
    shading: { ...shaders, resources, textures: sources },
    gameUniforms: settable,
    update({ frameNumber, frameIndex, ticks }) {
      group.uniforms.uTime = ticks / host.tickRate;
      group.update();
      if (frameNumber === uploadedFrame) return;
      const [count, since] = partOf(memory.headers, frameIndex);
      materials.upload(partOf(memory.materials, frameIndex), since === materialsSince ? 0 : count);
      numbers.upload(partOf(memory.numbers, frameIndex), count);
      [uploadedFrame, materialsSince] = [frameNumber, since];
    },
    dispose() {
      materials.source.destroy();
      numbers.source.destroy();
    },
  };
}

export function drawingOf(definitions: readonly Definition[], uniforms: Uniforms): DrawingModule {
  return { createDrawer: (host) => createDrawer(host, definitions, uniforms) };
}
