import { fail } from '../../core/errors.js';
import { listOf } from '../../core/input.js';

/** Returns what gives the CORS headers for a request from one of `origins`, which may then send the `headers`. */
export function sharingWith(
  origins: Iterable<string> | undefined,
  what: string,
  headers = (_: Request): string => 'content-type',
): (request: Request) => Record<string, string> | undefined {
  const allowed = new Set(listOf(origins ?? [], what));
  for (const origin of allowed) {
    if (typeof origin === 'string' && /^[a-z-]+:\/\/[^/\s*]+$/.test(origin)) continue;
    fail('invalid-argument', `each of ${what} must be a scheme and host with no path, such as https://app.example`);
  }
  return (request) => {
    const origin = allowed.size > 0 && request.headers.get('origin');
    if (!origin || !allowed.has(origin)) return undefined;
    return {
      'access-control-allow-origin': origin,
      'access-control-allow-credentials': 'true',
      'access-control-allow-headers': headers(request),
      'access-control-max-age': '7200',
      vary: 'origin',
    };
  };
}
