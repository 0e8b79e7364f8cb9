// Chromium as a phone, and what a page owes one.
import type { Page } from 'playwright-core';

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** For the option `prepare`: a device that gives a world at most this many times what the page first asks for. */
export const withMemory = (ratio: number) => (page: Page) =>
  page.addInitScript((ratio) => {
    let first;
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct(Memory, [options]) {
        if (options.maximum > ratio * (first ??= options.maximum)) throw new RangeError('could not allocate memory');
        return new Memory(options);
      },
    });
  }, ratio);

/** Lists text under 12 px, targets under 44 px, and whatever of either overlaps another or lies outside the safe area. */
export function faultsOfLayout(page: Page, insets = {}): Promise<string[]> {
  return page.evaluate(({ left = 0, top = 0, right = 0, bottom = 0 }) => {
    const TARGET = 'a, button, summary, select, input[type=text], .shoal-touch-button';
    const faults = [];
    const placed = [];
    const { scrollHeight, clientWidth } = document.documentElement;
    for (const element of document.body.querySelectorAll('*')) {
      const texts = [...element.childNodes].filter((node) => node instanceof Text && node.data.trim());
      const isTarget = element.matches(TARGET);
      if (!(isTarget || texts.length) || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
        continue;
      const name = `"${(element.textContent || element.ariaLabel).trim().slice(0, 30)}"`;
      const size = parseFloat(getComputedStyle(element).fontSize);
      if (size < 12) faults.push(`${name} has text of ${size} px`);
      const box = element.getBoundingClientRect();
      if (isTarget && Math.min(box.width, box.height) < 44) faults.push(`${name} is ${box.width} by ${box.height}`);
      if (!isTarget && element.closest(TARGET)) continue;

      const linesOf = (text) => ((range) => (range.selectNode(text), [...range.getClientRects()]))(new Range());
      for (const a of isTarget ? element.getClientRects() : texts.flatMap(linesOf)) {
        const [high, low] = [a.top + scrollY, a.bottom + scrollY];
        if (a.left < left || high < top || a.right > clientWidth - right || low > scrollHeight - bottom)
          faults.push(`${name} is outside the safe area`);
        for (const [other, otherName, b] of placed) {
          const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
          const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
          if (across > 1 && down > 1 && !other.contains(element)) faults.push(`${name} overlaps ${otherName}`);
        }
        placed.push([element, name, a]);
      }
    }
    return faults;
  }, insets);
}
