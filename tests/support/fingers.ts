// Several fingers at once on a page in Chromium, each by a name of the test's choosing.
import type { Locator, Page } from 'playwright-core';

type Point = { x: number; y: number };

export async function middleOf(element: Locator): Promise<Point> {
  const { x, y, width, height } = await element.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function fingersOn(page: Page) {
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints, timestamp?: number) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp });
  const touching = new Map<string, Point & { id: number }>();
  let nextId = 0;

  /** Puts a finger down, or moves it if it is down. */
  async function down(name: string, point: Point) {
    const before = touching.get(name);
    touching.set(name, { ...point, id: before?.id ?? nextId++ });
    await send(before ? 'touchMove' : 'touchStart', [...touching.values()]);
  }
  async function up(name: string) {
    await send('touchEnd', [touching.get(name)]);
    touching.delete(name);
  }
  /** One finger that lifts at full speed. The events bring their own times, so a busy machine does not slow it. */
  async function flick(from: Point, to: Point) {
    const start = Date.now() / 1000;
    for (let i = 0; i <= 4; i++) {
      const point = { x: from.x + ((to.x - from.x) * i) / 4, y: from.y + ((to.y - from.y) * i) / 4 };
      await send(i === 0 ? 'touchStart' : 'touchMove', [point], start + i / 100);
    }
    await send('touchEnd', [], start + 5 / 100);
  }
  return { down, up, flick, tap: (point: Point) => down('tap', point).then(() => up('tap')) };
}
