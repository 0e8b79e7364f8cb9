// What a server asks of the plugin, and one team's planes on the wire.
//
// A message starts with 0, or with 1 more than a team and then the grid's shape, which makes the client start over.
// Then come runs, each a count of bytes to skip, a count of bytes, and those bytes. They count through the team's plane
// of what is seen and then through its plane of what is explored.
import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { bytesOf } from '../../../core/memory/words.ts';
import type { WireReader, WireWriter } from '../../../core/plugins/plugin.ts';
import type { Visibility } from '../../gameplay/replication/visibility.ts';
import { WorldTransform } from '../../physics/hierarchy/components.ts';
import { CELL_HEIGHT, CELL_WIDTH, EVERYONE, HEIGHT, SHAPE_LENGTH, WIDTH } from './kernels/format.ts';
import type { Survey } from './survey.ts';

const ARRAYS = ['seen', 'explored'] as const;
const MORE = 0;

class Feed {
  /** The two planes as the client has them. */
  private sent: Uint32Array[] = [];
  private team = -1;
  private epoch = -1;

  constructor(private readonly survey: Survey) {}

  write(out: WireWriter, team: number): void {
    const { survey } = this;
    let hasBegun = team !== this.team || survey.epoch !== this.epoch;
    if (hasBegun) {
      [this.team, this.epoch] = [team, survey.epoch];
      this.sent = ARRAYS.map(() => new Uint32Array(survey.planeWords));
      out.varint(team + 1).raw(bytesOf(survey.memory.shape));
    }
    let written = 0;
    ARRAYS.forEach((array, i) => {
      const [words, sentWords] = [survey.planes(array, team), this.sent[i]];
      const [bytes, sent] = [bytesOf(words), bytesOf(sentWords)];
      for (let word = 0; word < words.length; word++) {
        while (word < words.length && words[word] !== sentWords[word]) {
          let start = 4 * word;
          while (bytes[start] === sent[start]) start++;
          let end = start;
          while (end < bytes.length && bytes[end] !== sent[end]) sent[end] = bytes[end++];
          if (!hasBegun) out.varint(MORE);
          hasBegun = true;
          out
            .varint(i * bytes.length + start - written)
            .varint(end - start)
            .raw(bytes.subarray(start, end));
          written = i * bytes.length + end;
        }
      }
    });
  }
}

function isGridFor({ limits }: Survey, shape: Float32Array): boolean {
  const { [WIDTH]: width, [HEIGHT]: height } = shape;
  const fits = (side: number, most: number): boolean => Number.isInteger(side) && side >= 0 && side <= most;
  const hasCells = width * height === 0 || (shape[CELL_WIDTH] > 0 && shape[CELL_HEIGHT] > 0);
  const isSmallEnough =
    fits(width, limits.maxWidth) && fits(height, limits.maxHeight) && width * height <= limits.maxCells;
  return shape.every(Number.isFinite) && hasCells && isSmallEnough;
}

export function visibilityIn(survey: Survey): Visibility {
  const { simulation, kernels, limits } = survey;

  function receive(from: WireReader, malformed: (problem: string) => never): void {
    const damaged = (): never => malformed('its fog of war cannot be right');
    const head = from.varint();
    if (head !== MORE) {
      const shape = new Float32Array(Uint8Array.from(from.raw(4 * SHAPE_LENGTH)).buffer);
      if (head > limits.teams || !isGridFor(survey, shape)) damaged();
      survey.fedTeam = head - 1;
      survey.startOver(shape);
    }
    if (!survey.isFed) damaged();
    const planes = ARRAYS.map((array) => bytesOf(survey.planes(array, survey.fedTeam)));
    const { length } = planes[0];
    for (let at = 0; from.remaining > 0;) {
      at += from.varint();
      const count = from.varint();
      if (!(at < 2 * length && (at % length) + count <= length)) damaged();
      planes[Math.floor(at / length)].set(from.raw(count), at % length);
      at += count;
    }
  }

  return {
    teams: limits.teams,
    shownTo() {
      const { rowCount } = simulation.context.table;
      simulation.freshness.willRead([WorldTransform]);
      simulation.pool.run(kernels.listShown, Math.ceil(rowCount / CHUNK_ROWS), rowCount);
      return survey.memory.shownTo;
    },
    teamsSeeing: (x, y) => kernels.teamsSeeing(EVERYONE, x, y),
    feed: () => new Feed(survey),
    receive,
  };
}
