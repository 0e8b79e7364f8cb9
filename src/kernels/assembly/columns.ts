// The addresses of the built-in components' columns. Each has four bytes a row.

export declare namespace Transform {
  const x: usize;
  const y: usize;
  const z: usize;
  const rotation: usize;
  const rotationX: usize;
  const rotationY: usize;
  const scaleX: usize;
  const scaleY: usize;
  const scaleZ: usize;
}

export declare namespace Velocity {
  const x: usize;
  const y: usize;
  const z: usize;
  const spin: usize;
}

export declare namespace Confine {
  const mode: usize;
}

export declare namespace Pattern {
  const mode: usize;
  const speed: usize;
  const amplitude: usize;
  const frequency: usize;
  const phase: usize;
  const target: usize;
  const age: usize;
}

export declare namespace Collider {
  const width: usize;
  const height: usize;
  const depth: usize;
  const radius: usize;
  const offsetX: usize;
  const offsetY: usize;
  const offsetZ: usize;
  const layer: usize;
  const mask: usize;
  const events: usize;
  const fast: usize;
}

export declare namespace Solid {
  const mass: usize;
  const bounce: usize;
}

export declare namespace Parent {
  const firstChild: usize;
}

export declare namespace Child {
  const parent: usize;
  const nextSibling: usize;
}

export declare namespace WorldTransform {
  const x: usize;
  const y: usize;
  const z: usize;
  const xx: usize;
  const xy: usize;
  const xz: usize;
  const yx: usize;
  const yy: usize;
  const yz: usize;
  const zx: usize;
  const zy: usize;
  const zz: usize;
}

export declare namespace Sprite {
  const frame: usize;
  const width: usize;
  const height: usize;
  const tint: usize;
  const alpha: usize;
  const zIndex: usize;
  const anchorX: usize;
  const anchorY: usize;
  const additive: usize;
  const round: usize;
}

export declare namespace Animation {
  const fps: usize;
  const cell: usize;
  const loop: usize;
  const destroy: usize;
}

export declare namespace ScreenTransform {
  const anchor: usize;
  const layer: usize;
  const x: usize;
  const y: usize;
  const rotation: usize;
  const scaleX: usize;
  const scaleY: usize;
  const widthFraction: usize;
  const heightFraction: usize;
}

export declare namespace ScrollingBackground {
  const speed: usize;
  const horizontal: usize;
  const repeat: usize;
  const fill: usize;
  const parallax: usize;
  const offset: usize;
}
