/** The value of an option that takes a whole number. */
export function whole(option: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${option} must be a whole number from ${least} to ${most}`);
}

/** The value of an option that takes a service's address, without a slash at its end. */
export function address(option: string, text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text.replace(/\/+$/, '');
  throw new Error(`--${option} must be a URL that starts with http:// or https://`);
}
