// Each built-in component's bit. They all lie in the first word of a row's mask.

export declare namespace has {
  const Transform: i32;
  const Velocity: i32;
  const Confine: i32;
  const Pattern: i32;
  const Collider: i32;
  const Solid: i32;
  const Static: i32;
  const Parent: i32;
  const Child: i32;
  const WorldTransform: i32;
  const Sprite: i32;
  const Animation: i32;
  const ScreenTransform: i32;
  const ScrollingBackground: i32;
}
