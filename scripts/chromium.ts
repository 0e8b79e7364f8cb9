// Finds a Chrome or Chromium for the tests and the benchmarks, installs one if there is none, and launches it.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';

const SETTINGS = ['SHOAL_CHROME', 'CHROME_PATH'];
const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
/** WebGL2 without a graphics card, drawn the same on every machine. */
const SOFTWARE_WEBGL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const QUIET = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
/** Chromium heeds one list, so this repeats what matters of Playwright's. The first two cost a renderer for each window. */
const UNWANTED_FEATURES = [
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'],
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'HttpsUpgrades', 'PaintHolding'],
  ...[
    'AimEnabled',
    'LensOverlay',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ],
];

function candidates(): string[] {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': PROGRAMFILES_X86 } = process.env;
  const onPath = COMMANDS.flatMap((command) => PATH.split(delimiter).map((folder) => join(folder, command)));
  const onMac = ['/Applications', join(homedir(), 'Applications')].flatMap((folder) =>
    ['Google Chrome', 'Chromium'].map((name) => join(folder, `${name}.app/Contents/MacOS`, name)),
  );
  const onWindows = [PROGRAMFILES, PROGRAMFILES_X86, LOCALAPPDATA].flatMap((folder) =>
    folder ? ['Google/Chrome', 'Chromium'].map((name) => join(folder, name, 'Application/chrome.exe')) : [],
  );
  return [...onPath, ...onMac, ...onWindows, chromium.executablePath()];
}

function run(command: string, ...words: string[]): void {
  execFileSync(command, words, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

function installFromDebian(): void {
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium');
}

function installFromPlaywright(): void {
  const folder = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  run(process.execPath, join(folder, 'cli.js'), 'install', '--no-shell', 'chromium');
}

/** The path of a browser. Throws if there is none and none can be installed. */
export function findChromium(): string {
  for (const setting of SETTINGS) {
    const path = process.env[setting];
    if (path && !existsSync(path)) throw new Error(`${setting} names ${path}, which does not exist.`);
    if (path) return path;
  }
  let found = candidates().find(existsSync);
  const mayUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  for (const install of mayUseApt ? [installFromDebian, installFromPlaywright] : [installFromPlaywright]) {
    if (found) break;
    console.log('Found no Chrome or Chromium. Installing one.');
    try {
      install();
    } catch (error) {
      console.warn((error as Error).message);
    }
    found = candidates().find(existsSync);
  }
  if (found) return found;
  throw new Error('Found no Chrome or Chromium, and could not install one. Set SHOAL_CHROME to the path of one.');
}

export function launchChromium(flags: string[] = []): Promise<Browser> {
  const args = [...SOFTWARE_WEBGL, ...QUIET, `--disable-features=${UNWANTED_FEATURES.join()}`, ...flags];
  return chromium.launch({ executablePath: findChromium(), args });
}
