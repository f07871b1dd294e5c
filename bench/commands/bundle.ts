// What `membership` adds to a page, against xsgs, and what Privacy Pass does: `npm run bench:bundle`.
import { downloadOf, MEMBER, ON_DEMAND, passDownloads } from '../built/download.js';
import { ROOT } from '../built/host.js';
import { argumentsOf, command } from '../cli/usage.js';

await command(() => {
  argumentsOf(
    "Usage: npm run bench:bundle\nWeighs a member's part of membership, its entry and all of it, beside xsgs, and each Privacy Pass type.",
    0,
  );
  const xsgs = downloadOf('xsgs', ROOT);
  const sizes = {
    member: downloadOf('membership', ROOT, MEMBER),
    entry: downloadOf('membership', ROOT),
    whole: downloadOf('membership', ROOT, '*', ON_DEMAND),
  };
  for (const [name, bytes] of Object.entries(sizes))
    console.log(`${name}: ${bytes} bytes gzipped, ${bytes - xsgs} above xsgs`);
  for (const type of [1, 2] as const) {
    const [alone, stored] = ['', "export { indexedDbStore } from 'veilsig/stores'"].map((more) =>
      Math.max(...passDownloads(type, ROOT, more).map(({ bytes }) => bytes)),
    );
    console.log(`type ${type}: ${alone} bytes gzipped, ${stored} with indexedDbStore`);
  }
  return 0;
});
