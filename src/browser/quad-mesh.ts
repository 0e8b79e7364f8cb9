// Meshes whose vertices have no attributes. Their shaders find all that they need by gl_VertexID.
import { Geometry, GlProgram, Mesh, Shader, type Bounds } from 'pixi.js';
import type { Lighting, QuadMesh } from '../features/drawing/view/drawer.ts';

export const GLSL_HEADER = '#version 300 es\nprecision highp float;\nprecision highp int;\n';

export interface ShaderParts {
  vertex: string;
  fragment: string;
  resources: Record<string, unknown>;
}

class Quads extends Geometry {
  count = 0;

  constructor(private readonly visible: Bounds) {
    super();
  }

  override get vertexCount(): number {
    return 6 * this.count;
  }

  override get bounds(): Bounds {
    return this.visible;
  }
}

/** Filters and masks take `visible` as the mesh's bounds. */
export function createMesh(name: string, { vertex, fragment, resources }: ShaderParts, visible: Bounds): QuadMesh {
  const glProgram = GlProgram.from({
    name: `shoal-${name}`,
    vertex: GLSL_HEADER + vertex,
    fragment: GLSL_HEADER + fragment,
    preferredFragmentPrecision: 'highp',
  });
  return new Mesh({ geometry: new Quads(visible), shader: new Shader({ glProgram, resources }), eventMode: 'none' });
}

export function destroyMesh(mesh: QuadMesh): void {
  const { geometry, shader } = mesh;
  mesh.destroy();
  geometry?.destroy();
  shader?.destroy();
}

/** Wraps the `main` of a plugin's shaders, so that the world's lights fall on whatever they draw. */
export function withLighting({ vertex, fragment, resources }: ShaderParts, lighting: Lighting): ShaderParts {
  const renamed = (source: string): string => source.replace('void main()', 'void unlitMain()');
  const [, colour] = /out vec4 (\w+);/.exec(fragment)!;
  return {
    vertex: `${renamed(vertex)}
out vec2 vLitPlace;
void main() {
  unlitMain();
  vLitPlace = (inverse(uProjectionMatrix * uWorldTransformMatrix * uTransformMatrix) * vec3(gl_Position.xy, 1.0)).xy;
}`,
    fragment: `${renamed(fragment)}
${lighting.fragment}
in vec2 vLitPlace;
void main() {
  unlitMain();
  ${colour} = lit(${colour}, vLitPlace);
}`,
    resources: { ...resources, ...lighting.resources },
  };
}
