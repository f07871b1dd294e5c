/** Why a call failed. New codes may be added; none is ever removed or renamed. */
export type ErrorCode =
  | 'malformed'
  | 'wrong-kind'
  | 'wrong-scheme'
  | 'wrong-suite'
  | 'wrong-group'
  | 'unsupported-version'
  | 'invalid-argument'
  | 'invalid-signature'
  | 'invalid-proof'
  | 'revoked'
  | 'stale-signature'
  | 'stale-key'
  | 'invitation'
  | 'duplicate'
  | 'unknown-member'
  | 'unknown-issuance'
  | 'busy'
  | 'quota'
  | 'too-large'
  | 'unavailable';

/** The one error that the library throws. Branch on `code`; the message is for people and never holds a secret. */
export class VeilsigError extends Error {
  override readonly name = 'VeilsigError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function fail(code: ErrorCode, message: string): never {
  throw new VeilsigError(code, message);
}

/** Runs a check whose refusal is an answer: a `VeilsigError` becomes `undefined`, and anything else propagates. */
export function attempt<T>(check: () => T): T | undefined {
  try {
    return check();
  } catch (error) {
    if (error instanceof VeilsigError) return undefined;
    throw error;
  }
}

/** Like `attempt`, but keeps the refusal. */
export function outcomeOf<T extends object>(check: () => T): ({ ok: true } & T) | { ok: false; error: VeilsigError } {
  try {
    return { ok: true, ...check() };
  } catch (error) {
    if (error instanceof VeilsigError) return { ok: false, error };
    throw error;
  }
}

/** The text of anything that was thrown. */
export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
