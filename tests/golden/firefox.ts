// `npm run test:firefox`: checks the golden hash in an ordinary Firefox, which needs no driver: its page reports back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { startDevServer } from '../../scripts/dev-server.ts';

const TIMEOUT_MS = 300_000;
/** The page is on loopback by address, and Firefox has no business anywhere else. */
const PREFERENCES = {
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.max_script_run_time': 0,
};

function findFirefox(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = ['firefox-esr', 'firefox'].flatMap((name) => folders.map((folder) => join(folder, name)));
  const { SHOAL_FIREFOX: named } = process.env;
  const found = (named ? [named] : [...onPath, '/Applications/Firefox.app/Contents/MacOS/firefox']).find(existsSync);
  if (found) return found;
  console.error('Found no Firefox. Install one (on Debian: apt-get install firefox-esr), or name it in SHOAL_FIREFOX.');
  process.exit(2);
}

const program = findFirefox();
const golden = readFileSync(new URL('./hash.txt', import.meta.url), 'utf8').trim();
const profile = mkdtempSync(join(tmpdir(), 'shoal-firefox-'));
const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
writeFileSync(join(profile, 'user.js'), lines.join(''));

let finish: (report: { browser?: string; hashes?: Record<string, string>; error?: string }) => void;
const reported = new Promise<Parameters<typeof finish>[0]>((resolve) => (finish = resolve));
const server = await startDevServer({
  '/report': async (request, response) => {
    finish(JSON.parse(await text(request)));
    response.end();
  },
});
const page = `${server.origin}/tests/golden/firefox.html`;
const firefox = spawn(program, ['--headless', '--no-remote', '--profile', profile, page], { stdio: 'ignore' });
const exited = once(firefox, 'exit').then(() => finish({ error: 'Firefox exited.' }));
setTimeout(() => finish({ error: 'Firefox did not report in time.' }), TIMEOUT_MS).unref();

const { browser, hashes = {}, error } = await reported;
firefox.kill();
await Promise.all([exited, server.close()]);
rmSync(profile, { recursive: true, force: true, maxRetries: 10 });

if (browser) console.log(browser);
for (const [threads, hash] of Object.entries(hashes)) console.log(`threads ${threads}: ${hash}`);
const passed = !error && Object.values(hashes).every((hash) => hash === golden);
console.log(passed ? `Passed: the golden hash is ${golden}.` : `FAILED: ${error ?? `the golden hash is ${golden}.`}`);
process.exitCode = passed ? 0 : 1;
