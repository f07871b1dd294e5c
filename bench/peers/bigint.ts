/** base^exponent mod n on BigInt with sliding windows of 6 bits, the best width from 1,024 to 4,096 bits. */
export function windowedPower(base: bigint, exponent: bigint, n: bigint): bigint {
  const square = (base * base) % n;
  const odd = [base % n];
  for (let i = 1; i < 32; i++) odd.push((odd[i - 1] * square) % n);
  let result = 1n;
  for (const [window] of exponent.toString(2).matchAll(/1[01]{0,4}1|[01]/g)) {
    for (let i = 0; i < window.length; i++) result = (result * result) % n;
    if (window !== '0') result = (result * odd[Number.parseInt(window, 2) >> 1]) % n;
  }
  return result;
}
