// A software TPM for tests and benchmarks: Debian's swtpm, on a socket in a scratch folder of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { oneAtATime } from '../../src/core/lazily.js';
import { findProgram } from '../targets/target.js';

export const SWTPM = 'swtpm (apt-get install swtpm)';
const START_MS = 30_000;

export const hasSwtpm = (): boolean => findProgram('swtpm') !== undefined;

export interface Swtpm {
  /** Commands from several callers take turns. */
  send(command: Uint8Array): Promise<Uint8Array>;
  /** Cuts the power, and starts the same TPM again. */
  restart(): Promise<void>;
  /** Ends it and deletes its state. */
  close(): Promise<void>;
}

async function powerOn(folder: string) {
  const path = join(folder, 'tpm');
  const server = ['--server', `type=unixio,path=${path}`, '--flags', 'not-need-init,startup-clear'];
  const child = spawn('swtpm', ['socket', '--tpm2', '--tpmstate', `dir=${folder}`, ...server], { stdio: 'inherit' });
  await once(child, 'spawn');
  const ended = once(child, 'exit');
  const kill = (): boolean => child.kill('SIGKILL');
  process.once('exit', kill);

  let socket: Socket | undefined;
  async function off(): Promise<void> {
    process.off('exit', kill);
    kill();
    await ended;
    socket?.destroy();
  }

  for (const deadline = Date.now() + START_MS; !socket; ) {
    const attempt = connect(path);
    try {
      await once(attempt, 'connect');
      socket = attempt;
    } catch (cause) {
      if (child.exitCode === null && Date.now() < deadline) await setTimeout(5);
      else throw await off().then(() => new Error('swtpm did not start', { cause }));
    }
  }
  return { socket, chunks: socket[Symbol.asyncIterator](), off };
}

export async function startSwtpm(): Promise<Swtpm> {
  const folder = mkdtempSync(join(tmpdir(), 'swtpm-'));
  let tpm = await powerOn(folder);
  const inTurn = oneAtATime();

  async function exchange(command: Uint8Array): Promise<Uint8Array> {
    tpm.socket.write(command);
    let frame = Buffer.alloc(0);
    while (frame.length < 6 || frame.length < frame.readUInt32BE(2)) {
      const { value, done } = await tpm.chunks.next();
      if (done) throw new Error('swtpm has gone');
      frame = Buffer.concat([frame, value]);
    }
    return frame;
  }

  return {
    send: (command) => inTurn(() => exchange(command)),
    restart: () =>
      inTurn(async () => {
        await tpm.off();
        tpm = await powerOn(folder);
      }),
    async close() {
      await tpm.off();
      rmSync(folder, { recursive: true });
    },
  };
}
