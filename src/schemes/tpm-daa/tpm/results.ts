// What a TPM's result codes mean for the caller.
import { type ErrorCode, VeilsigError } from '../../../core/errors.js';

/** RETRY, YIELDED, TESTING, OBJECT_MEMORY and SESSION_MEMORY: the same command may succeed in a moment. */
export const isPassing = (result: number): boolean => [0x922, 0x908, 0x90a, 0x902, 0x903].includes(result);

/** A code with bit 7 also holds the number of the handle, session or parameter at fault. This leaves that out. */
const kindOf = (result: number): number => (result & 0x80 ? result & 0xbf : result);

const LACKS: [ErrorCode, string] = [
  'unavailable',
  'it lacks this curve or scheme, as many TPMs lack ECDAA on BN P-256',
];
const FULL: [ErrorCode, string] = [
  'busy',
  'other programs have filled its memory, so use a resource manager or try later',
];

function causeOf(command: string, result: number, password?: string): [ErrorCode, string?] {
  const kind = kindOf(result);
  if (password && (kind === 0x0a2 || kind === 0x08e)) return ['invalid-argument', `pass the right ${password}`];
  if (kind === 0x902 || kind === 0x903) return FULL;
  if (isPassing(result)) return ['busy', 'it stays busy, so try later'];
  if (kind === 0x100) return ['unavailable', 'it has not been started with TPM2_Startup'];
  if (kind === 0x101) return ['unavailable', 'it is in failure mode'];
  if (kind === 0x921) return ['unavailable', 'wrong passwords have locked it'];
  if (command === 'CreatePrimary' && (kind === 0x0a6 || kind === 0x092)) return LACKS;
  if (command === 'Commit' && kind === 0x143) return LACKS;
  if (command === 'ActivateCredential' && (kind === 0x09f || kind === 0x0a7)) {
    return ['invitation', 'the invitation is for another TPM or another prepared join, or is damaged'];
  }
  return ['unavailable'];
}

export class Refusal extends VeilsigError {
  /** The TPM no longer has a handle, a session or a commit's counter: it has restarted, or others took the counter's place. */
  readonly forgot: boolean;

  constructor(command: string, result: number, password?: string) {
    const [code, cause] = causeOf(command, result, password);
    super(
      code,
      `the TPM refused ${command} with 0x${result.toString(16).padStart(3, '0')}${cause ? `: ${cause}` : ''}`,
    );
    const unloaded = kindOf(result) === 0x08b || (result >= 0x910 && result <= 0x91e);
    this.forgot = unloaded || (command === 'Sign' && result === 0x084);
  }
}
