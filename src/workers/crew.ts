// Hands jobs to workers, first come first served. It starts workers as they are needed, and so replaces the dead.
import { reasonOf, VeilsigError } from '../core/errors.js';
import { Recent } from '../core/recent.js';
import type { PoolWorker } from './api.js';
import { type EngineOptions, type FromWorker, KEPT_ROLES, type Read, type RoleSource, type Work } from './protocol.js';
import { Thread } from './thread.js';

export interface Job {
  work: Work;
  /** Equal names stand for equal sources. */
  role?: { name: string; source: RoleSource };
  onProgress?(done: number, total?: number): void;
  read?(request: Read): Promise<unknown>;
}

interface Order {
  job: Job;
  call: Call;
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

interface Hand {
  thread: Thread;
  roles: Recent<true>;
  order?: Order;
}

/** The jobs of one call to the pool, which end together. */
export interface Call {
  over: boolean;
  /** Ends the call with this reason. */
  fail(reason: unknown): void;
}

export interface CrewOptions {
  size: number;
  timeoutMs: number | undefined;
  engine: EngineOptions;
  worker(): PoolWorker;
}

function cannotStart(reason: string, cause: unknown): VeilsigError {
  const advice = "pass createPool a { worker } function that starts a script with import 'veilsig/worker'";
  return new VeilsigError('unavailable', `a worker could not load (${reason}): ${advice}`, { cause });
}

const died = (reason: string, cause?: unknown): VeilsigError =>
  new VeilsigError('unavailable', `a worker died (${reason}): call again, and the pool starts another`, { cause });

export class Crew {
  readonly #hands = new Set<Hand>();
  #queue: Order[] = [];

  constructor(private readonly options: CrewOptions) {}

  /** The job's result. Once its call is over, it may never settle. */
  run<T>(call: Call, job: Job): Promise<T> {
    return new Promise<unknown>((resolve, reject) => {
      if (call.over) return;
      this.#queue.push({ job, call, resolve, reject });
      this.#dispatch();
    }) as Promise<T>;
  }

  /** Forgets the call's waiting jobs and stops its running ones. */
  dismiss(call: Call): void {
    this.#queue = this.#queue.filter((order) => order.call !== call);
    for (const { order, thread } of this.#hands) {
      if (order?.call === call && thread.ready) thread.post({ type: 'stop' });
    }
  }

  async close(): Promise<void> {
    const hands = [...this.#hands];
    this.#hands.clear();
    await Promise.allSettled(hands.map(({ thread }) => thread.end()));
  }

  #dispatch(): void {
    while (this.#queue.length > 0) {
      const idle = [...this.#hands].filter(({ order }) => !order);
      if (idle.length === 0 && this.#hands.size >= this.options.size) return;
      const order = this.#queue.shift() as Order;
      const name = order.job.role?.name;
      try {
        const hand = idle.find(({ roles }) => name && roles.has(name)) ?? idle[0] ?? this.#hire();
        hand.order = order;
        this.#begin(hand, order);
      } catch (error) {
        order.call.fail(error instanceof VeilsigError ? error : cannotStart(reasonOf(error), error));
      }
    }
  }

  #hire(): Hand {
    const { worker, timeoutMs } = this.options;
    const thread = new Thread(worker(), timeoutMs, {
      message: (message) => this.#heard(hand, message),
      ended: (reason, cause) => this.#lose(hand, thread.ready ? died(reason, cause) : cannotStart(reason, cause)),
    });
    const hand: Hand = { thread, roles: new Recent(KEPT_ROLES) };
    this.#hands.add(hand);
    return hand;
  }

  #begin({ thread, roles }: Hand, { job: { work, role } }: Order): void {
    thread.engage();
    if (!thread.ready) return;
    const source = role && !roles.has(role.name) ? role.source : undefined;
    if (role) roles.set(role.name, true);
    thread.post({ type: 'job', work, engine: this.options.engine, role: role?.name, source });
  }

  #free(hand: Hand): void {
    hand.order = undefined;
    hand.thread.release();
    this.#dispatch();
  }

  #lose(hand: Hand, error: VeilsigError): void {
    this.#hands.delete(hand);
    // If no worker has loaded, the waiting calls would each wait for the same failure.
    const hopeless = ![hand, ...this.#hands].some(({ thread }) => thread.ready);
    for (const order of [hand.order, ...(hopeless ? this.#queue : [])]) order?.call.fail(error);
    this.#dispatch();
  }

  #heard(hand: Hand, message: FromWorker): void {
    const { order, thread } = hand;
    if (!order) return;
    const { job, call } = order;
    switch (message.type) {
      case 'ready':
        if (call.over) this.#free(hand);
        else this.#begin(hand, order);
        break;
      case 'read':
        if (call.over) break;
        job
          .read?.(message.request)
          .then((value) => thread.post({ type: 'answer', read: message.read, value }), call.fail);
        break;
      case 'progress':
        try {
          if (!call.over) job.onProgress?.(message.done, message.total);
        } catch (error) {
          call.fail(error);
        }
        break;
      case 'done':
        order.resolve(message.result);
        this.#free(hand);
        break;
      case 'failed':
        if (message.code) {
          order.reject(new VeilsigError(message.code, message.message));
          this.#free(hand);
        } else {
          thread.end().catch(() => {}); // it may be gone already
          this.#lose(hand, died(message.message));
        }
    }
  }
}
