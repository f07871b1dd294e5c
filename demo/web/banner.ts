import { renderUnicodeCompact } from 'uqr';

const WHITE_ON_BLACK = '\x1b[97;40m';
const PLAIN = '\x1b[0m';

/** What `npm run demo` prints. With `colour`, the code scans on light and dark terminals alike. */
export function banner({ local, network }: { local: string[]; network: string[] }, colour: boolean): string {
  const addresses = [
    ...local.map((url) => `On this computer: ${url}`),
    ...network.map((url) => `On your network:  ${url}`),
  ];
  const qrCode = (url: string): string[] =>
    renderUnicodeCompact(url, { border: 2 })
      .split('\n')
      .map((line) => (colour ? WHITE_ON_BLACK + line + PLAIN : line));
  const phone = network.length
    ? [`Scan this with a phone on the same network to open ${network[0]}`, '', ...qrCode(network[0])]
    : ['The server has no network address, so a phone cannot reach it.'];
  return ['', ...addresses, '', ...phone, '', 'Ctrl+C stops the server.'].join('\n');
}
