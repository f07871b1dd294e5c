// A member's f inside a TPM. Nothing is stored there: the same template gives the same f again, after a restart too.
import { equalBytes, join } from '../../../core/bytes.js';
import { fail, naming } from '../../../core/errors.js';
import { digestOf, type Proof, proofHolds, type Statement, transcriptOf } from '../proof.js';
import { type Setting, WORD } from '../setting.js';
import { commit, contextLoad, contextSave, createPrimary, hash, OWNER, sign } from './commands.js';
import type { Tpm, Turn } from './connection.js';
import { Refusal } from './results.js';
import { padded } from './structures.js';
import { daaHead, isRestricted, pointIn } from './templates.js';

/** A TPM takes 128 bytes of s2, of which the counter has four. */
const LONGEST_SCOPE = 124;

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

/** Makes the key, and saves its context if the TPM's driver lets a program do that. */
async function derive({ Point }: Setting, tpm: Tpm, turn: Turn, template: Uint8Array, expected?: Uint8Array) {
  const { handle, area } = await createPrimary(turn, OWNER, tpm.ownerPassword, template);
  const Q = naming("TPM's key", () => Point.encode(Point.decode(pointIn(area, daaHead(isRestricted(template))))));
  if (expected && !equalBytes(Q, expected)) {
    fail('invalid-argument', "this TPM does not hold the member's key: it is another TPM, or has been cleared since");
  }
  const saved = await contextSave(turn, handle).catch(unlessRefused);
  return { handle, area, Q, context: saved?.context };
}

export class TpmKey {
  /** Refuses a TPM whose key is not the `expected` Q. */
  static async create(setting: Setting, tpm: Tpm, template: Uint8Array, expected?: Uint8Array): Promise<TpmKey> {
    const { Q, area, context } = await tpm.run((turn) => derive(setting, tpm, turn, template, expected));
    return new TpmKey(setting, tpm, template, Q, area, context);
  }

  private constructor(
    private readonly setting: Setting,
    private readonly tpm: Tpm,
    private readonly template: Uint8Array,
    readonly Q: Uint8Array,
    /** The public area, whose hash is the key's name. */
    readonly area: Uint8Array,
    /** Loading this spares the TPM a key generation. */
    private context: Uint8Array | undefined,
  ) {}

  /** The key's handle for this turn. */
  async load(turn: Turn): Promise<number> {
    const loaded = this.context && (await contextLoad(turn, this.context).catch(unlessRefused));
    if (loaded) return loaded.handle;
    const { handle, context } = await derive(this.setting, this.tpm, turn, this.template, this.Q);
    this.context = context;
    return handle;
  }

  /** The TPM's proof, once it has been checked. Under a scope it comes with the encoded K. */
  async prove(statement: Statement): Promise<Proof & { K?: Uint8Array }> {
    const { setting } = this;
    const { Fr, Point, Hq } = setting;
    const { scope } = statement;
    if (scope && scope.name.length > LONGEST_SCOPE) {
      const advice = 'signer and verifier can both use its hash';
      fail('too-large', `the scope has ${scope.name.length} bytes, and a TPM takes ${LONGEST_SCOPE}: ${advice}`);
    }

    const { d, n, s, K } = await this.tpm.run(async (turn) => {
      const key = await this.load(turn);
      const commitment = await commit(turn, key, statement.S, scope?.s2, scope?.encoded.subarray(-WORD));
      const d = digestOf(setting, statement, commitment);
      const hashed = isRestricted(this.template)
        ? await hash(turn, join(transcriptOf(statement, commitment)))
        : undefined;
      if (hashed && !equalBytes(hashed.digest, d)) return undefined; // it was not below q
      const { n, s } = await sign(turn, key, d, commitment.counter, hashed?.ticket);
      // The TPM hashes n without its leading zeros, and the format has room only for all 32 bytes.
      return n.length < WORD ? undefined : { d, n, s, K: scope && commitment.K };
    });

    const proof = naming("TPM's proof", () => ({
      c: Hq([n, d]),
      s: Fr.decode(padded(s)),
      n: padded(n),
      S: Point.decode(statement.S),
      W: Point.decode(statement.W),
      K: K && Point.decode(K),
    }));
    if (setting.scoped(() => proofHolds(setting, statement, proof, K))) return { ...proof, K };
    return fail(
      'invalid-proof',
      "the TPM's proof does not verify: its answers were altered, or its ECDAA has no nonce",
    );
  }
}
