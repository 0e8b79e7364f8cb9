// Debian's Firefox and WebKitGTK, each in a window on a virtual display, behind the few commands that the tests need.
// Debian has no driver for Firefox, so that one is spoken to in WebDriver BiDi, which it has built in.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WebDriver } from 'selenium-webdriver';
import BiDi from 'selenium-webdriver/bidi/index.js';
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js';
import { waitForServer } from 'selenium-webdriver/http/util.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';

export interface Tab {
  visit(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  /** Awaits an expression in the page. Its value must survive JSON. */
  evaluate(expression: string): Promise<unknown>;
  /** `key` is a character, or one of selenium's `Key`. */
  key(type: 'keyDown' | 'keyUp', key: string): Promise<unknown>;
  /** A PNG in base64. */
  screenshot(): Promise<string>;
  close(): Promise<void>;
}

const PATIENCE_MS = 240_000;
/** Small, since it is drawn in software. */
const WINDOW = { width: 640, height: 400 };
/** The pages are on loopback by address, and Firefox has no business anywhere else. */
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.max_script_run_time': 0,
};

/** The programs of one browser. They have a display and a home folder to themselves. */
class Desktop {
  readonly home = mkdtempSync(join(tmpdir(), 'shoal-browser-'));
  private readonly env = { PATH: process.env.PATH, HOME: this.home, LANG: 'C.UTF-8', LIBGL_ALWAYS_SOFTWARE: '1' };
  private readonly stops: (() => Promise<unknown>)[] = [];

  /** Closes the desktop again if `launch` fails. */
  static async open(launch: (desktop: Desktop) => Promise<Tab>): Promise<Tab> {
    const desktop = new Desktop();
    try {
      const flags = ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '800x600x24'];
      const [display] = await desktop.start('Xvfb', flags, { until: /^\d+$/m });
      Object.assign(desktop.env, { DISPLAY: `:${display}` });
      return await launch(desktop);
    } catch (error) {
      await desktop.close();
      throw error;
    }
  }

  /** Resolves when the program has started, and its output matches `until`. */
  async start(program: string, flags: string[], { until = /^/, env = {} }): Promise<RegExpExecArray> {
    // In a process group of its own, so that its children end with it.
    const child = spawn(program, flags, { env: { ...this.env, ...env }, detached: true });
    await once(child, 'spawn').catch(() => {
      throw new Error(`Found no ${program}. The Debian packages that these tests need are listed in .ci/run.`);
    });
    const exited = once(child, 'exit');
    this.stops.unshift(() => (child.exitCode ?? child.signalCode ?? process.kill(-child.pid), exited));
    return new Promise((resolve, reject) => {
      let output = '';
      const read = (text) => until.test((output += text)) && resolve(until.exec(output));
      for (const stream of [child.stdout, child.stderr]) stream.on('data', read);
      void exited.then(() => reject(new Error(`${program} has ended:\n${output}`)));
      read('');
    });
  }

  async close(): Promise<void> {
    for (const stop of this.stops) await stop();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}

const asJson = (expression: string) =>
  `(async () => JSON.stringify({ value: await (${expression}) }))().catch((error) => JSON.stringify({ error: String(error) }))`;

function fromJson(json: string): unknown {
  const { value, error } = JSON.parse(json);
  if (error) throw new Error(`In the page: ${error}`);
  return value;
}

export function openFirefox(): Promise<Tab> {
  return Desktop.open(async (desktop) => {
    const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    writeFileSync(join(desktop.home, 'user.js'), lines.join(''));
    const flags = ['--no-remote', '--profile', desktop.home, '--remote-debugging-port', '0', 'about:blank'];
    const [address] = await desktop.start('firefox-esr', flags, { until: /ws:\S+(?=\n)/ });
    const bidi = new BiDi(`${address}/session`);
    async function send(method, params) {
      const { result, error, message } = await bidi.send({ method, params });
      if (error) throw new Error(`${method}: ${message}`);
      return result;
    }
    await send('session.new', { capabilities: {} });
    const [{ context }] = (await send('browsingContext.getTree', {})).contexts;
    await send('browsingContext.setViewport', { context, viewport: WINDOW });
    return {
      visit: (url) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
      reload: () => send('browsingContext.reload', { context, wait: 'complete' }),
      async evaluate(expression) {
        const params = { expression: asJson(expression), target: { context }, awaitPromise: true };
        return fromJson((await send('script.evaluate', params)).result.value);
      },
      key: (type, value) =>
        send('input.performActions', { context, actions: [{ type: 'key', id: 'keys', actions: [{ type, value }] }] }),
      screenshot: async () => (await send('browsingContext.captureScreenshot', { context })).data,
      close: () => bidi.close().finally(() => desktop.close()),
    };
  });
}

/** As it comes, WebKitGTK withholds shared memory even from an isolated page. Safari does not. */
export function openWebKit({ sharedMemory }: { sharedMemory: boolean }): Promise<Tab> {
  return Desktop.open(async (desktop) => {
    const port = await findFreePort('127.0.0.1');
    const env = sharedMemory ? { JSC_useSharedArrayBuffer: '1' } : {};
    await desktop.start('WebKitWebDriver', [`--port=${port}`], { env });
    const address = `http://127.0.0.1:${port}`;
    await waitForServer(address, PATIENCE_MS);
    const driver = WebDriver.createSession(new Executor(new HttpClient(address)), { browserName: 'MiniBrowser' });
    await driver.manage().setTimeouts({ script: PATIENCE_MS });
    await driver.manage().window().setRect(WINDOW);
    return {
      visit: (url) => driver.get(url),
      reload: () => driver.navigate().refresh(),
      evaluate: async (expression) => fromJson(await driver.executeScript(`return ${asJson(expression)}`)),
      key: (type, key) => driver.actions()[type](key).perform(),
      screenshot: () => driver.takeScreenshot(),
      close: () => driver.quit().finally(() => desktop.close()),
    };
  });
}
