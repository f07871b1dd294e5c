// Frames over the caller's `send`. A TPM has room for as few as three objects, so work comes in turns, one at a time for
// each `send`, and a turn flushes all that it loaded.
import { type Bytes, concat, EMPTY, join } from '../../../core/bytes.js';
import { blob, fixed, Reader, rest, type Struct, struct, u32 } from '../../../core/codec.js';
import { fail, naming, reasonOf, VeilsigError } from '../../../core/errors.js';
import { dataCopy, describe, viewOf } from '../../../core/input.js';
import { oneAtATime } from '../../../core/lazily.js';
import { u16 } from '../../../formats/short.js';
import type { Send, TpmOptions } from '../api.js';
import { isPassing, Refusal } from './results.js';
import { sized } from './structures.js';

export const TPM_OPTIONS = ['send', 'ownerPassword', 'endorsementPassword'];

const [NO_SESSIONS, SESSIONS] = [0x8001, 0x8002];
const HEADER_SIZE = 10;
const PASSWORD_SESSION = 0x40000009;
const LONGEST_PASSWORD = 64;
/** Before each repeat of a command that the TPM put off. Each is stretched at random, so that rivals do not return at once. */
const PAUSES_MS = [0, 10, 20, 40, 80, 160, 320, 640];
/** Of work that the TPM forgot halfway, or that ended in a short nonce, as one in 256 does. */
const MOST_STARTS = 16;

export interface Command<T> {
  name: string;
  code: number;
  handles?: number[];
  sessions?: Uint8Array[];
  /** The caller's option whose password is in `sessions`. */
  password?: keyof TpmOptions;
  parameters?: Uint8Array[];
  reply: Struct<T>;
  /** The response starts with a new handle. */
  opens?: true;
  /** If it succeeds, the first handle is gone. */
  closes?: true;
}

export const NOTHING = /* @__PURE__ */ struct({});

/** A session's part of a command, with no nonce. */
export const session = (handle: number, attributes: number, password: Uint8Array = EMPTY): Bytes =>
  concat(u32.encode(handle), sized.encode(EMPTY), Uint8Array.of(attributes), sized.encode(password));

export const byPassword = (password?: Uint8Array): Bytes => session(PASSWORD_SESSION, 0, password);

function frameOf({ code, handles = [], sessions, parameters = [] }: Command<unknown>): Bytes {
  const body = join([...handles.map(u32.encode), sessions ? blob.encode(join(sessions)) : EMPTY, ...parameters]);
  const tag = u16.encode(sessions ? SESSIONS : NO_SESSIONS);
  return concat(tag, u32.encode(HEADER_SIZE + body.length), u32.encode(code), body);
}

export class Turn {
  readonly #loaded = new Set<number>();

  constructor(private readonly send: Send) {}

  async call<T>(command: Command<T>): Promise<T & { handle: number }> {
    for (let tries = 0; ; tries++) {
      const response = await this.#exchange(command);
      const answer = naming(`TPM's response to ${command.name}`, () => this.#read(command, response));
      if (typeof answer !== 'number') return answer;
      if (!isPassing(answer) || tries === PAUSES_MS.length) throw new Refusal(command.name, answer, command.password);
      await new Promise((resume) => setTimeout(resume, PAUSES_MS[tries] * (1 + Math.random())));
    }
  }

  /** A flush fails only if the handle or the TPM is gone, which changes nothing about the turn's outcome. */
  async end(): Promise<void> {
    for (const handle of this.#loaded) {
      await this.call({ name: 'FlushContext', code: 0x165, handles: [handle], reply: NOTHING }).catch(() => {});
    }
  }

  async #exchange(command: Command<unknown>): Promise<Uint8Array> {
    const { send } = this;
    let response: unknown;
    try {
      response = await send(frameOf(command));
    } catch (cause) {
      throw new VeilsigError('unavailable', `send failed on ${command.name} (${reasonOf(cause)})`, { cause });
    }
    return (
      viewOf(response)?.slice() ??
      fail('invalid-argument', `send must give the response's bytes, not ${describe(response)}`)
    );
  }

  /** The reply, or the result if that is not success. */
  #read<T>({ handles = [], sessions, reply, opens, closes }: Command<T>, response: Uint8Array) {
    const reader = new Reader(response);
    const [tag, size, result] = [reader.read(u16), reader.read(u32), reader.read(u32)];
    // Even a damaged response may have loaded something.
    const handle = opens && result === 0 ? reader.read(u32) : 0;
    if (handle) this.#loaded.add(handle);
    if (size !== response.length) fail('malformed', `it says that it has ${size} bytes, but ${response.length} came`);
    if (tag !== (sessions && result === 0 ? SESSIONS : NO_SESSIONS))
      fail('malformed', 'its tag is not the expected one');
    if (result !== 0) return result;
    if (closes) this.#loaded.delete(handles[0]);
    const parameters = reader.read(sessions ? blob : rest);
    for (const _ of sessions ?? []) reader.read(struct({ nonce: sized, attributes: fixed(1), mac: sized }));
    NOTHING.decode(reader.read(rest));
    return { ...reply.decode(parameters), handle };
  }
}

const queues = /* @__PURE__ */ new WeakMap<Send, ReturnType<typeof oneAtATime>>();

/** A caller's TPM. */
export class Tpm {
  readonly ownerPassword: Uint8Array;
  readonly endorsementPassword: Uint8Array;
  readonly #send: Send;
  readonly #inTurn: ReturnType<typeof oneAtATime>;

  constructor({ send, ownerPassword = EMPTY, endorsementPassword = EMPTY }: Partial<TpmOptions>) {
    if (typeof send !== 'function') {
      fail('invalid-argument', `send must be a function from a TPM's command to its response, not ${describe(send)}`);
    }
    this.ownerPassword = dataCopy(ownerPassword, 'ownerPassword', LONGEST_PASSWORD);
    this.endorsementPassword = dataCopy(endorsementPassword, 'endorsementPassword', LONGEST_PASSWORD);
    this.#send = send;
    this.#inTurn = queues.get(send) ?? oneAtATime();
    queues.set(send, this.#inTurn);
  }

  /** Runs work in a turn of its own, and from its start again if it gives nothing or the TPM forgets it halfway. */
  run<T>(work: (turn: Turn) => Promise<T | undefined>): Promise<T> {
    return this.#inTurn(async () => {
      for (let starts = 1; starts <= MOST_STARTS; starts++) {
        const turn = new Turn(this.#send);
        try {
          const result = await work(turn);
          if (result !== undefined) return result;
        } catch (error) {
          if (!(error instanceof Refusal && error.forgot) || starts === MOST_STARTS) throw error;
        } finally {
          await turn.end();
        }
      }
      return fail('unavailable', `in ${MOST_STARTS} tries the TPM gave no nonce and digest that fit the format`);
    });
  }
}
