// Inputs in a file: nine words each, in snapshots and in replays alike.
import type { StateWriter } from '../../../core/files/state-writer.ts';
import { checkInput, FLOAT_KEYS, type CheckedInput, type Input } from './input.ts';
import { InputQueue, MAX_QUEUED_INPUTS, type Inputs } from './inputs.ts';
import type { FileReader } from '../../../core/files/file.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';

export const INPUT_WORDS = 2 + FLOAT_KEYS.length;

/** The one NaN that is written, since engines differ in the bits that they give it. */
const NOT_GIVEN = 0x7fc00000;
const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

export function inputWords(input: CheckedInput): number[] {
  const bitsOf = (value: number): number => (Number.isNaN((float[0] = value)) ? NOT_GIVEN : floatBits[0]);
  return [input.sequenceId, input.buttons | 0, ...FLOAT_KEYS.map((key) => bitsOf(input[key]))];
}

export function inputAt(file: FileReader, words: Int32Array, at: number): CheckedInput {
  const input: Input = { sequenceId: words[at], buttons: words[at + 1] };
  FLOAT_KEYS.forEach((key, i) => {
    floatBits[0] = words[at + 2 + i];
    if (floatBits[0] !== NOT_GIVEN) input[key] = float[0];
  });
  return checkInput(input) ?? file.damaged('input');
}

export function saveInputs({ queues }: Inputs, out: StateWriter): object {
  const inputs = Array.from(queues, ([target, { newest, buttons, waiting }]) => ({
    target,
    newest,
    buttons,
    waiting: out.add(Int32Array.from(waiting.flatMap(inputWords))),
  }));
  return { inputs };
}

export function readInputs({ queues }: Inputs, { file }: StoredWorld): Install {
  const what = 'queued input';
  const stored = file.list(file.manifest.inputs, what).map((entry) => {
    const record = file.record(entry, what);
    const queue = new InputQueue();
    queue.newest = file.int(record.newest, what, -1, 0xffff);
    queue.buttons = file.int(record.buttons, what, 0, 2 ** 32 - 1);
    const words = file.sectionOf(Int32Array, record.waiting, what);
    const count = file.int(words.length / INPUT_WORDS, what, 0, MAX_QUEUED_INPUTS);
    for (let i = 0; i < count; i++) queue.waiting.push(inputAt(file, words, i * INPUT_WORDS));
    return { target: file.int(record.target, what, 0, 2 ** 32 - 1), queue };
  });
  return () => {
    queues.clear();
    for (const { target, queue } of stored) queues.set(target, queue);
  };
}
