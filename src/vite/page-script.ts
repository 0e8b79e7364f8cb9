// The script that the dev server adds to each page, before the page's own. It works even when the game's modules fail to
// load, which src/browser/hot-reload.ts cannot.

export const PAGE_SCRIPT_ID = '/@shoal/page';

export const PAGE_SCRIPT = `
// A world is carried over only through the dev server's own reloads. A reload by hand starts over.
const [DUE, RELOADING] = ['shoal-hot-reload due', 'shoal-hot-reload reloading'];
if (!sessionStorage.getItem(RELOADING)) sessionStorage.removeItem(DUE);
sessionStorage.removeItem(RELOADING);
import.meta.hot.on('vite:beforeFullReload', ({ path }) => {
  // Vite tells every page that an HTML file has changed, and only the page of that file reloads.
  const page = decodeURI(location.pathname).replace(/\\/$/, '/index.html');
  if (!path?.endsWith('.html') || path === '/index.html' || page.endsWith(path)) sessionStorage.setItem(RELOADING, 'yes');
});

// An error at the top of a module would leave the page blank.
function show(thrown) {
  if (document.readyState === 'complete' && document.querySelector('canvas')) return;
  const message = String(thrown?.message ?? thrown);
  setTimeout(() => {
    if ([...document.querySelectorAll('[role=alert]')].some(({ textContent }) => textContent.includes(message))) return;
    const stack = String(thrown?.stack ?? '');
    const textContent = stack.includes(message) ? stack : message + '\\n' + stack;
    const notice = Object.assign(document.createElement('pre'), { textContent, role: 'alert' });
    notice.style.cssText =
      'position:fixed;inset:0 0 auto;z-index:1000;margin:0;padding:1em;white-space:pre-wrap;color:#fff;background:#5c1620';
    document.body.append(notice);
  });
}
addEventListener('error', (event) => show(event.error ?? event.message));
addEventListener('unhandledrejection', (event) => show(event.reason));
`;
