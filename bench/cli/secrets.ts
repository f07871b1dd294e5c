// Keeps access keys out of everything that is printed or saved.
const VARIABLES = ['BROWSERSTACK_ACCESS_KEY', 'LT_ACCESS_KEY', 'SAUCE_ACCESS_KEY'];
const ENDPOINTS = ['BENCH_ENDPOINT', 'AWS_DEVICE_FARM_ENDPOINT'];
const SECRET_NAME = /key|token|password|secret/i;
/** Anything shorter would match ordinary words. */
const SHORTEST = 4;
/** A part of a URL's path or query that is this long is taken for a token. */
const TOKEN = /[^\s/?&=]{16,}/g;

const secrets = new Set<string>();

function hide(secret: string | undefined): void {
  if (!secret || secret.length < SHORTEST) return;
  const quoted = JSON.stringify(secret).slice(1, -1);
  for (const form of [secret, quoted]) secrets.add(form).add(encodeURIComponent(form));
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Hides the values under names such as `accessKey`, at any depth, and in JSON text too. */
export function hideIn(value: unknown): void {
  if (typeof value === 'string') {
    for (const [, name, text] of value.matchAll(/"([^"]+)"\s*:\s*"([^"]+)"/g)) if (SECRET_NAME.test(name)) hide(text);
  } else if (typeof value === 'object' && value !== null) {
    for (const [name, inner] of Object.entries(value)) {
      if (typeof inner === 'string' && SECRET_NAME.test(name)) hide(inner);
      else hideIn(inner);
    }
  }
}

/** Leaves the host, which says what failed. */
export function hideEndpoint(endpoint: string | undefined): void {
  if (!endpoint) return;
  if (!URL.canParse(endpoint)) {
    hide(endpoint);
    return;
  }
  const { username, password, pathname, search, searchParams } = new URL(endpoint);
  const basic = username && Buffer.from(`${decoded(username)}:${decoded(password)}`).toString('base64');
  for (const part of [password || username, basic, search.slice(1), ...((pathname + search).match(TOKEN) ?? [])]) {
    hide(part);
    hide(decoded(part));
  }
  hideIn(Object.fromEntries(searchParams));
}

export function hideEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of VARIABLES) hide(env[name]);
  for (const name of ENDPOINTS) hideEndpoint(env[name]);
}

export const redact = (text: string): string =>
  [...secrets].sort((a, b) => b.length - a.length).reduce((rest, secret) => rest.replaceAll(secret, '***'), text);

/** Covers what libraries print too, such as Playwright under `DEBUG`. */
export function redactOutput(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (chunk: unknown, ...rest: unknown[]) => boolean;
  stream.write = (chunk: unknown, ...rest: unknown[]) =>
    write(typeof chunk === 'string' ? redact(chunk) : chunk, ...rest);
}
