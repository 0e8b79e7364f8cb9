// The site's entry: the lab if the address has one of its settings, and otherwise the shooter.

/** Whatever stops a page from starting is shown on it. */
function explain(error: unknown): void {
  console.error(error);
  const message = document.createElement('p');
  message.setAttribute('role', 'alert');
  message.style.cssText = 'position:fixed;inset:0;margin:0;padding:10vh 10vw;background:#020611;white-space:pre-wrap';
  message.textContent = `This page could not start.\n\n${error instanceof Error ? error.message : String(error)}`;
  document.body.append(message);
}

const address = new URLSearchParams(location.search);
const hasAny = (...names: string[]): boolean => names.some((name) => address.has(name));
const isLab =
  hasAny('scene') || (hasAny('entities', 'threads', 'seed', 'draw', 'debug') && !hasAny('players', 'online'));
(isLab ? import('./lab/main.ts') : import('./shooter/main.ts')).catch(explain);
