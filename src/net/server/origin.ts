// Any page that a player has open can ask for a WebSocket to any address, so the server checks where the page is from.
import { isIP } from 'node:net';
import { refuse } from '../../core/checks.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

const urlOf = (text: unknown): URL | undefined =>
  typeof text === 'string' && URL.canParse(text) ? new URL(text) : undefined;

/** The scheme, host and port. `URL.origin` is "null" for the schemes of apps, such as `capacitor:`, so it is not used. */
function partsOf(text: unknown): { scheme: string; host: string } | undefined {
  const url = urlOf(text);
  if (!url?.host || url.href.replace(/\/$/, '') !== `${url.protocol}//${url.host}`) return undefined;
  return { scheme: url.protocol, host: url.host.toLowerCase() };
}

/** A host that begins with `*.` stands for all of its subdomains. */
function matches(pattern: string, origin: string): boolean {
  const [allowed, page] = [partsOf(pattern), partsOf(origin)];
  if (!allowed || allowed.scheme !== page?.scheme) return pattern === '*';
  return allowed.host.startsWith('*.') ? page.host.endsWith(allowed.host.slice(1)) : page.host === allowed.host;
}

export function checkOrigins(origins: readonly string[] | undefined): void {
  if (origins === undefined) return;
  if (!Array.isArray(origins)) refuse('"origins"', 'an array', origins);
  for (const origin of origins) {
    if (origin !== '*' && !/^(\*\.)?[^*]+$/.test(partsOf(origin)?.host ?? '')) {
      refuse(
        'each of "origins"',
        'such as "https://example.com" or "https://*.example.com", with no path, or "*"',
        origin,
      );
    }
  }
}

/**
 * With no list, a page must come from the address that it connects to, on any port. That address must be numeric or
 * `localhost`, since whoever owns a name can point it at this machine. A program that is no browser sends no origin.
 */
export function isAllowed(origin: string | undefined, host: string | undefined, origins?: readonly string[]): boolean {
  if (origin === undefined) return true;
  if (origins) return origins.some((pattern) => matches(pattern, origin));
  const [page, server] = [urlOf(origin)?.hostname, urlOf(`http://${host}`)?.hostname];
  if (!page || !server) return false;
  if (LOOPBACK.includes(page)) return LOOPBACK.includes(server);
  return page === server && isIP(page.replace(/^\[|\]$/g, '')) !== 0;
}
