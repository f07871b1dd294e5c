// Shows under qemu that Node for arm64 picks the arm build and gives this machine's bytes, then traces that build here.
// Its argument is a version of Node.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { armNode } from '../bench/built/arm-node.js';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const program = '.cache/arm64/program.mjs';
buildSync({
  ...{ absWorkingDir: cwd, entryPoints: ['test/platforms/arm-program.ts'], outfile: program },
  ...{ bundle: true, format: 'esm', platform: 'node' },
});

const resultOf = ([command, ...args]) => JSON.parse(execFileSync(command, [...args, program], { cwd }));
const { digests } = resultOf([process.execPath]);
const rightThenWrong = [true, false];
assert.deepEqual(resultOf(armNode(process.argv[2])), {
  arch: 'arm64',
  kernels: { 'bls12-381': 'arm', bn254: 'arm', bls: 'arm', p256: 'simd', p384: 'simd', rsa: 'simd' },
  digests,
  verdicts: { 'bls12-381': rightThenWrong, bn254: rightThenWrong, bls: rightThenWrong },
});
console.log('Emulated, Node for arm64 picks the arm build and gives the same bytes');

execFileSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', 'test/timing/curves'], {
  cwd,
  stdio: 'inherit',
  env: { ...process.env, VEILSIG_ARM: '1' },
});
