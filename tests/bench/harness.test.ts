import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fillSections } from '../../bench/docs/sections.ts';
import { parseFlags } from '../../bench/harness/flags.ts';
import { Recorder } from '../../bench/harness/recorder.ts';
import { Bodies } from '../../bench/peers/bodies.ts';
import { flatbush } from '../../bench/peers/broad-phases.ts';
import { checkSamePairs } from '../../bench/peers/same-pairs.ts';
import { createScene } from '../../examples/scenes/headless.ts';
import { scenes } from '../../examples/scenes/index.ts';

const bench = (...args) =>
  spawnSync(process.execPath, ['--import', 'tsx', 'bench/main.ts', ...args], { encoding: 'utf8' });
const recorder = () => new Recorder(false, () => {});

test('sizes and thread counts are read as people write them', () => {
  const { filters, options } = parseFlags(['swarm', '--sizes', '1m,100,000,1e4,500', '--threads=4,1']);
  expect(filters).toEqual(['swarm']);
  expect(options).toEqual({ sizes: [500, 10_000, 100_000, 1_000_000], threads: [1, 4], full: false });
});

test.each([
  [['--sizes', 'lots'], /--sizes takes whole numbers from 100 to 2,000,000, not "lots"/],
  [['--threads', '0'], /--threads .* not "0"/],
  [['--fast'], /Unknown option '--fast'/],
  [['--json'], /--json.*missing/],
  [['--json', 'no/such/folder.json'], /cannot write/],
  [['shoals'], /No trial matches "shoals". The suites are .*swarm/],
])('%j is refused before anything runs', (args, message) => {
  expect(bench(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('a run checks its peers, shows progress and ratios, and writes JSON from which the docs are made', () => {
  const folder = mkdtempSync(join(tmpdir(), 'shoal-bench-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'run.json');
  const { status, stdout, stderr } = bench('swarm', '--sizes', '1k', '--json', file);
  expect({ status, stdout }).toEqual({
    status: 0,
    stdout: expect.stringMatching(/2 threads against 1 .*(met|MISSED)/),
  });
  expect(stderr).toContain('[1/1] swarm: 1,000 entities');

  const report = JSON.parse(readFileSync(file, 'utf8'));
  expect(report.hardware.node).toBe(process.versions.node);
  const peers = report.trials[0].timings.filter((timing) => timing.peer).map((timing) => timing.name);
  expect(peers).toEqual(['Rapier', 'Flatbush', 'box-intersect']);

  const page = fillSections(readFileSync('docs/performance.md', 'utf8'), [report]);
  expect(page.match(/^###+ .*/gm)).toEqual(['### swarm', '#### 1,000 entities']);
  expect(page).toContain(report.hardware.cpu);
  expect(page).toContain('`npm run bench -- swarm --sizes 1000`');
  expect(fillSections(page, [report])).toBe(page);
  const again = { ...report, trials: [{ ...report.trials[0], notes: ['Run again.'] }] };
  expect(fillSections(page, [report, again]).match(/^#### |Run again/gm)).toEqual(['#### ', 'Run again']);
});

test('contenders take turns', () => {
  let order = '';
  const contenders = [...'ab'].map((name) => ({ name, run: () => (order += name) }));
  const timings = recorder().compare(contenders, { warmUpMs: 0, rounds: 3, calls: 2 });
  expect(order).toBe('aabbaabbaabb');
  expect(timings.map((timing) => timing.samples)).toEqual([6, 6]);
});

test('a ratio of medians is marked against its target', () => {
  const bench = recorder();
  const slow = bench.timing('slow', [...Array(101).keys()].reverse());
  expect(slow).toMatchObject({ median: 50, p99: 99 });
  const quick = bench.timing('quick', [10]);
  for (const target of [{ atLeast: 5 }, { atLeast: 5.1 }, { atMost: 5 }, { atMost: 4.9 }])
    bench.ratio('', slow, quick, target);
  expect(bench.figures.map((figure) => figure.met)).toEqual([true, false, true, false]);
});

test('the page lists the comparisons that a peer wins, whichever way their ratio was taken', () => {
  const bench = recorder();
  const [slow, peer, quick] = [bench.timing('slow', [6]), bench.timing('rival', [2], true), bench.timing('quick', [1])];
  bench.ratio('a', slow, peer);
  bench.ratio('b', peer, quick);
  bench.ratio('c', slow, quick);
  const report = { date: '', hardware: { cores: 1 }, trials: [{ suite: 's', title: 't', ...bench }] };
  const page = fillSections(readFileSync('docs/performance.md', 'utf8'), [report]);
  expect(page.match(/^\| s: t \|.*/gm)).toEqual(['| s: t | rival | slow | 3× |']);
});

test('a peer that misses a pair, or invents one, fails the check', async () => {
  const bodies = new Bodies(await createScene('swarm', 500), scenes.swarm.build(500).game);
  const peer = flatbush(bodies);
  peer.tick();
  const pairs = peer.pairs();
  checkSamePairs('peer', bodies, pairs, [...pairs].reverse());
  expect(() => checkSamePairs('peer', bodies, pairs, pairs.slice(2))).toThrow(/Shoal found .* peer did not/);
  expect(() => checkSamePairs('peer', bodies, pairs, [...pairs, 0, 1])).toThrow(/peer found that 0 touches 1/);
});
