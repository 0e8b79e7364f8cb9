// The few strokes that every picture is made of: dark bodies, lit rims and rows of lamps. Shapes are SVG path strings
// in world units, around the picture's centre, and animals face +x.

export const INK = '#040a1c';
export const TAU = 2 * Math.PI;

/** A `#rrggbb` colour made translucent. */
export function faded(colour: string, alpha: number): string {
  const byte = Math.round(255 * Math.min(Math.max(alpha, 0), 1));
  return colour + byte.toString(16).padStart(2, '0');
}

export const cssColour = (tint: number): string => `#${tint.toString(16).padStart(6, '0')}`;

/** Repeatable numbers between `low` and `high`, so that the scenery is the same on every visit. */
export function dice(seed: number): (low: number, high: number) => number {
  return (low, high) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return low + (seed / 2 ** 32) * (high - low);
  };
}

/** A path through `steps + 1` points, as `t` goes from 0 to 1. */
export function trace(steps: number, at: (t: number) => [x: number, y: number]): string {
  return Array.from({ length: steps + 1 }, (_, i) => `${i === 0 ? 'M' : 'L'}${at(i / steps).join(' ')}`).join('');
}

export const disc = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

export class Brush {
  /** `density` is in pixels per world unit. */
  constructor(
    readonly context: CanvasRenderingContext2D,
    private readonly density: number,
  ) {
    context.lineCap = context.lineJoin = 'round';
  }

  /** Evenly spaced colours along a line. */
  gradient(x0: number, y0: number, x1: number, y1: number, ...colours: string[]): CanvasGradient {
    return withStops(this.context.createLinearGradient(x0, y0, x1, y1), colours);
  }

  /** Evenly spaced colours from a centre outwards. */
  radial(x: number, y: number, radius: number, ...colours: string[]): CanvasGradient {
    return withStops(this.context.createRadialGradient(x, y, 0, x, y, radius), colours);
  }

  fill(path: string, style: string | CanvasGradient): void {
    this.context.fillStyle = style;
    this.context.fill(new Path2D(path));
  }

  line(path: string, style: string | CanvasGradient, width: number): void {
    Object.assign(this.context, { strokeStyle: style, lineWidth: width });
    this.context.stroke(new Path2D(path));
  }

  /** A line that gives off light. */
  neon(path: string, colour: string, width = 2): void {
    this.within(() => {
      Object.assign(this.context, { shadowColor: colour, shadowBlur: (5 + 2 * width) * this.density });
      this.line(path, colour, width);
    });
    this.line(path, '#ffffff70', width / 3);
  }

  /** A dark shape whose rim glows, inwards as well as outwards. */
  body(path: string, colour: string, skin: string | CanvasGradient = INK, rim = 2): void {
    this.fill(path, skin);
    this.inside(path, () => {
      for (const width of [14, 9, 5]) this.line(path, faded(colour, 0.11), width * rim);
    });
    this.neon(path, colour, rim);
  }

  halo(x: number, y: number, radius: number, colour: string, strength = 1): void {
    const falloff = [1, 0.5, 0.22, 0.07, 0].map((alpha) => faded(colour, alpha * strength));
    this.fill(disc(x, y, radius), this.radial(x, y, radius, ...falloff));
  }

  /** A point of light with a white heart. */
  lamp(x: number, y: number, radius: number, colour: string): void {
    this.halo(x, y, 4 * radius, colour, 0.9);
    this.fill(disc(x, y, radius), this.radial(x, y, radius, '#ffffff', '#ffffff', colour));
  }

  /** Paints, then paints again upside down. */
  mirrored(paint: () => void): void {
    paint();
    this.within(() => {
      this.context.scale(1, -1);
      paint();
    });
  }

  inside(path: string, paint: () => void): void {
    this.within(() => {
      this.context.clip(new Path2D(path));
      paint();
    });
  }

  /** Undoes whatever `paint` changes in the context. */
  within(paint: () => void): void {
    this.context.save();
    paint();
    this.context.restore();
  }
}

function withStops(gradient: CanvasGradient, colours: string[]): CanvasGradient {
  colours.forEach((colour, i) => gradient.addColorStop(i / (colours.length - 1), colour));
  return gradient;
}
