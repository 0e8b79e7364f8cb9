// Several fingers at once on a page in Chromium, each by a name of the test's choosing.
import type { Locator, Page } from 'playwright-core';

type Point = { x: number; y: number };

export async function middleOf(element: Locator): Promise<Point> {
  const { x, y, width, height } = await element.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function fingersOn(page: Page) {
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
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
  return { down, up, tap: (point: Point) => down('tap', point).then(() => up('tap')) };
}
