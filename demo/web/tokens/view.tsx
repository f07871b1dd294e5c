import { Ticket, VenetianMask } from 'lucide-preact';
import type { VNode } from 'preact';
import { attempt, call } from '../engine/client.js';
import { saved } from '../engine/saved.js';
import { Avatar, Button, Card, Intro, People, Select } from '../ui/controls.js';
import { hex, size } from '../ui/format.js';
import { Barcode, Result } from '../ui/steps.js';
import type { BlindName, Shop } from './actions.js';

const SCHEMES: Record<BlindName, string> = {
  tessaroZhu: 'tessaroZhu: for most uses',
  blindRsa: 'blindRsa: RFC 9474',
  blindBls: 'blindBls: shortest',
  blindSchnorr: 'blindSchnorr: one user at a time',
  abeOkamoto: 'abeOkamoto: one user at a time',
};
const CUSTOMERS = [{ name: 'Ada' }, { name: 'Bob' }, { name: 'Cleo' }];

const form = saved('tokens-form', { name: 'tessaroZhu' as BlindName, owner: 'Ada' });
const shops = saved<Partial<Record<BlindName, Shop>>>('shops', {});

const serialOf = (serial: Uint8Array): string => hex(serial).slice(0, 8);

function Seen({ shop: { tokens, spent } }: { shop: Shop }): VNode {
  const customers = new Set(tokens.map(({ owner }) => owner)).size;
  return (
    <Card title="What the signer saw" number={3}>
      <h3>When issuing: a name, and noise</h3>
      {tokens.length === 0 && <p class="hint">Nothing yet.</p>}
      {tokens.map(({ owner, seen, serial }) => (
        <details key={hex(serial)} class="step">
          <summary>
            <Avatar name={owner} /> {owner} <Barcode bytes={seen[seen.length - 2]} />
          </summary>
          {seen.map((frame, i) => (
            <label key={i} class="field">
              <small>
                {i % 2 ? 'Sent' : 'Received'}, {size(frame.length)}
              </small>
              <textarea readOnly rows={2} value={hex(frame)} />
            </label>
          ))}
        </details>
      ))}
      <h3>When spent: a serial, and no name</h3>
      {spent.length === 0 && <p class="hint">Nothing yet.</p>}
      {spent.map((index) => (
        <div key={index} class="line">
          <span class="avatar symbol">
            <VenetianMask />
          </span>
          <code>{serialOf(tokens[index].serial)}</code>
          <Barcode bytes={tokens[index].signature} />
        </div>
      ))}
      {spent.length > 0 && (
        <p class="hint">
          {customers > 1
            ? 'No bytes tie the two lists together. Only timing could, so real users wait before they spend.'
            : 'With one customer, the signer can still guess. Get a token as someone else to make a crowd.'}
        </p>
      )}
    </Card>
  );
}

export function TokensView(): VNode {
  const { name, owner } = form.value;
  const shop = shops.value[name] ?? { books: [], tokens: [], spent: [] };
  const get = (): Promise<void> =>
    attempt('Getting a token', async () => shops.update({ [name]: await call('getToken', { name, shop, owner }) }));
  const spend = (index: number): Promise<void> =>
    attempt('Spending', async () => shops.update({ [name]: await call('spendToken', { name, shop, index }) }));
  return (
    <>
      <Intro title="Pay by name. Spend without one.">
        With a blind signature, a shop signs your token <em>without seeing it</em>. Later it knows that the token is
        genuine, and not whose it was.
      </Intro>
      <div class="columns">
        <div>
          <Card title="Get a token" number={1}>
            <Select
              label="Scheme"
              options={SCHEMES}
              value={name}
              onChange={(value) => form.update({ name: value as BlindName })}
            />
            <People
              legend="Customer"
              people={CUSTOMERS}
              value={owner}
              onChange={(value) => form.update({ owner: value })}
            />
            <Button onClick={get}>
              <Ticket /> Get a token as {owner}
            </Button>
          </Card>
          <Card title="Spend it, then try again" number={2}>
            {shop.tokens.length === 0 && <p class="hint">The wallet is empty.</p>}
            {shop.tokens.map((token, index) => (
              <div key={hex(token.serial)} class="line token">
                <Avatar name={token.owner} />
                <span>
                  {token.owner}’s token
                  <code>{serialOf(token.serial)}</code>
                </span>
                <Button quiet onClick={() => spend(index)}>
                  {shop.spent.includes(index) ? 'Spend again' : 'Spend'}
                </Button>
              </div>
            ))}
            <Result outcome={shop.outcome} />
          </Card>
        </div>
        <div>
          <Seen shop={shop} />
        </div>
      </div>
    </>
  );
}
