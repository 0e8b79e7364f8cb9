// Paints a level's walls and costs onto one grid, from its cells, its tiles' shapes and its objects.
import { detailsOf, FLIP_DIAGONAL, FLIP_X, FLIP_Y, tilesetOf } from './level.ts';
import type { Level, LevelObject, ObjectLayer, TileLayer, ValueLayer } from './level.ts';
import { figuresOf, moved, placed, rasterize, type CellGrid, type Figure, type Point } from './raster.ts';
import type { LayerRule } from './rules.ts';

type CellLayer = TileLayer | ValueLayer;

/** The walls lie where the editor shows them: on the finest grid among the layers that have any, with its offset. */
export function groundGrid(level: Level, walls: readonly LayerRule[], subdivide: number): CellGrid {
  const [finest] = walls
    .flatMap((rule) => ('cells' in rule.layer && rule.layer.cells.some(cellValues(level, rule)) ? rule.layer : []))
    .sort((a, b) => a.tileWidth - b.tileWidth);
  const { width, height, tileWidth, tileHeight } = finest ?? level;
  return {
    width: width * subdivide,
    height: height * subdivide,
    tileWidth: tileWidth / subdivide,
    tileHeight: tileHeight / subdivide,
    x: level.x + (finest?.offsetX ?? 0),
    y: level.y + (finest?.offsetY ?? 0),
  };
}

/** Each cell takes what lies at its centre, and a later rule paints over an earlier one. */
export class Ground {
  readonly cells: Uint8Array;
  /** The chosen objects that lie on the grid but between its cells' centres, and so have painted nothing. */
  readonly missed: LevelObject[] = [];

  constructor(
    private readonly level: Level,
    private readonly grid: CellGrid,
    background: number,
  ) {
    this.cells = new Uint8Array(grid.width * grid.height).fill(background);
  }

  paint(rules: readonly LayerRule[], followsShapes: boolean): this {
    for (const rule of rules) {
      const { layer } = rule;
      if (layer.kind === 'objects') this.paintObjects(layer, rule);
      else if (layer.kind === 'tiles' && rule.shapes && followsShapes) this.paintShapes(layer, rule);
      else this.paintCells(layer, rule);
    }
    return this;
  }

  private paintCells(
    { cells, width, height, tileWidth, tileHeight, offsetX, offsetY }: CellLayer,
    rule: LayerRule,
  ): void {
    const { level, grid } = this;
    const valueOf = cellValues(level, rule);
    for (let y = 0; y < grid.height; y++) {
      const line = Math.floor((grid.y + (y + 0.5) * grid.tileHeight - level.y - offsetY) / tileHeight);
      for (let x = 0; line >= 0 && line < height && x < grid.width; x++) {
        const column = Math.floor((grid.x + (x + 0.5) * grid.tileWidth - level.x - offsetX) / tileWidth);
        const value = column >= 0 && column < width ? valueOf(cells[line * width + column]) : 0;
        if (value !== 0) this.cells[y * grid.width + x] = value;
      }
    }
  }

  private paintObjects({ objects }: ObjectLayer, rule: LayerRule): void {
    for (const object of objects) {
      const { type, properties, tile } = object;
      const value = rule.valueOf({ type, properties, shapes: detailsOf(this.level.tilesets, tile)?.shapes });
      if (value === 0) continue;
      const figures = rule.shapes ? shapesOfObject(this.level, object) : figuresOf(object);
      let spans = 0;
      rasterize(figures, this.grid, (line, start, end) => (spans++, this.fill(line, start, end, value)));
      if (spans === 0 && figures.length > 0 && this.contains(object)) this.missed.push(object);
    }
  }

  private contains(point: Point): boolean {
    const { x, y, width, height, tileWidth, tileHeight } = this.grid;
    return point.x >= x && point.y >= y && point.x < x + width * tileWidth && point.y < y + height * tileHeight;
  }

  /** A tile's shapes are rasterised once for each way in which its cell can lie on the grid, and then stamped. */
  private paintShapes(layer: TileLayer, rule: LayerRule): void {
    const { level, grid } = this;
    const valueOf = cellValues(level, rule);
    const stamps = new Map<string, number[]>();
    layer.cells.forEach((tile, i) => {
      const value = valueOf(tile);
      if (value === 0) return;
      const x = (level.x + layer.offsetX - grid.x + (i % layer.width) * layer.tileWidth) / grid.tileWidth;
      const y = (level.y + layer.offsetY - grid.y + Math.floor(i / layer.width) * layer.tileHeight) / grid.tileHeight;
      const [column, line] = [Math.floor(x), Math.floor(y)];
      const key = `${tile} ${x - column} ${y - line}`;
      if (!stamps.has(key)) stamps.set(key, this.stampOf(shapesInCell(level, layer, tile), x - column, y - line));
      const spans = stamps.get(key)!;
      for (let at = 0; at < spans.length; at += 3)
        this.fill(line + spans[at], column + spans[at + 1], column + spans[at + 2], value);
    });
  }

  /** The line, start and end of each span, from the cell in which the figures' origin lies at x, y. */
  private stampOf(figures: readonly Figure[], x: number, y: number): number[] {
    const { width, height, tileWidth, tileHeight } = this.grid;
    // A shape can reach a whole map's length from its cell, in any direction.
    const corner = { x: -(width + x) * tileWidth, y: -(height + y) * tileHeight };
    const spans: number[] = [];
    rasterize(figures, { ...corner, width: 2 * width, height: 2 * height, tileWidth, tileHeight }, (line, start, end) =>
      spans.push(line - height, start - width, end - width),
    );
    return spans;
  }

  private fill(line: number, start: number, end: number, value: number): void {
    const { width, height } = this.grid;
    if (line >= 0 && line < height && end > 0)
      this.cells.fill(value, line * width + Math.max(start, 0), line * width + Math.min(end, width));
  }
}

/** What a rule makes of each number in its layer's cells. The rule is asked once for each number. */
function cellValues({ tilesets }: Level, { layer, valueOf }: LayerRule): (cell: number) => number {
  const known = new Map<number, number>();
  let [last, lastValue] = [0, 0];
  return (cell) => {
    if (cell === 0) return 0;
    if (cell === last) return lastValue;
    if (!known.has(cell))
      known.set(cell, valueOf(layer.kind === 'tiles' ? (detailsOf(tilesets, cell) ?? {}) : { value: cell }));
    last = cell;
    return (lastValue = known.get(cell)!);
  };
}

function sizeOf({ tilesets }: Level, tile: number): Point {
  const { tileWidth, tileHeight } = tilesetOf(tilesets, tile)!;
  const { width, height } = detailsOf(tilesets, tile)?.crop ?? { width: tileWidth, height: tileHeight };
  return { x: width, y: height };
}

/** A tile's shapes with its flips, where the tile is drawn from `corner` at `size`. */
function shapesOfTile(level: Level, tile: number, corner: Point, size: Point): Figure[] {
  const own = sizeOf(level, tile);
  return moved(detailsOf(level.tilesets, tile)!.shapes.flatMap(figuresOf), (point) => {
    const shares = [point.x / own.x, point.y / own.y];
    const [x, y] = tile & FLIP_DIAGONAL ? shares.reverse() : shares;
    return { x: corner.x + size.x * (tile & FLIP_X ? 1 - x : x), y: corner.y + size.y * (tile & FLIP_Y ? 1 - y : y) };
  });
}

function shapesOfObject(level: Level, { tile, x, y, width, height, rotation }: LevelObject): Figure[] {
  return placed(shapesOfTile(level, tile, { x: -width / 2, y: -height / 2 }, { x: width, y: height }), x, y, rotation);
}

/** From the cell's top left corner. The tile is placed as the shader `CELL_QUADS` places it. */
function shapesInCell(level: Level, { tileWidth, tileHeight, anchorX, anchorY }: TileLayer, tile: number): Figure[] {
  const { sizing, offsetX, offsetY } = tilesetOf(level.tilesets, tile)!;
  const own = sizeOf(level, tile);
  const stretch = [tileWidth / own.x, tileHeight / own.y];
  const [scaleX, scaleY] =
    sizing === 'stretch' ? stretch : stretch.map(() => (sizing === 'fit' ? Math.min(...stretch) : 1));
  const sides = [own.x * scaleX, own.y * scaleY];
  const [width, height] = tile & FLIP_DIAGONAL ? sides.reverse() : sides;
  const corner = {
    x: (tileWidth - width) * (sizing === 'fit' ? 0.5 : anchorX) + offsetX * scaleX,
    y: (tileHeight - height) * (sizing === 'fit' ? 0.5 : anchorY) + offsetY * scaleY,
  };
  return shapesOfTile(level, tile, corner, { x: width, y: height });
}
