// The names of issuers and origins: an ASCII host, and a port unless it is 443.
import { fail } from '../../core/errors.js';
import { describe, each } from '../../core/input.js';

const NAME = /^([\w.-]{1,253}|\[[\da-f:.]{2,45}\])(?::(\d{1,5}))?$/i;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** Their challenge then fits the 16 kB that clients take for headers, unless the names are very long. */
const MOST_ORIGINS = 100;

/** The one spelling of a name, or `undefined` for text that is none. */
export function canonical(name: string): string | undefined {
  const [, host, port = '443'] = NAME.exec(name) ?? [];
  return host && Number(port) < 65_536 ? `${host.toLowerCase()}:${Number(port)}` : undefined;
}

/** Whether nobody on the network can answer in its place. */
export const isSecure = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname));

/** As `canonical` spells it. */
export const nameAt = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;

export function urlOf(text: string, base?: URL | string): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

export function nameOf(name: unknown, what: string): string {
  if (typeof name === 'string' && canonical(name)) return name;
  const given = typeof name === 'string' ? JSON.stringify(name.slice(0, 60)) : describe(name);
  return fail('invalid-argument', `${what} must be an ASCII host with an optional port and no scheme, not ${given}`);
}

export const originsOf = (origins: Iterable<string> | undefined): string[] =>
  each(origins as Iterable<string>, 'origins', (name) => nameOf(name, 'each of origins'), MOST_ORIGINS);
