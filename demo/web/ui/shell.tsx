// What surrounds every view: the header, the tabs, the running task and the footer.
import { signal } from '@preact/signals';
import { FileCheck, Gauge, RotateCcw, Ticket, Users } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { BenchmarkView } from '../benchmark/view.js';
import { problem, task } from '../engine/client.js';
import { reset } from '../engine/saved.js';
import { FilesView } from '../files/view.js';
import { GroupView } from '../group/view.js';
import { TokensView } from '../tokens/view.js';
import { Code } from './steps.js';

const VIEWS = [
  { hash: '#group', name: 'Group', Icon: Users, View: GroupView },
  { hash: '#tokens', name: 'Blind tokens', Icon: Ticket, View: TokensView },
  { hash: '#files', name: 'Files', Icon: FileCheck, View: FilesView },
  { hash: '#benchmark', name: 'Benchmark', Icon: Gauge, View: BenchmarkView },
];

const INSTALL = `// npm install veilsig
import { hdmr18 } from 'veilsig/hdmr18';

const scheme = await hdmr18();
const signature = scheme
  .signer(memberKey)
  .sign('hello');
const valid = scheme
  .verifier(groupKey)
  .verify(signature, 'hello');`;

const hash = signal(location.hash);

addEventListener('hashchange', () => {
  hash.value = location.hash;
  scrollTo({ top: 0, behavior: 'instant' });
});

function Notices(): VNode {
  const running = task.value;
  return (
    <aside class="notices" aria-label="Activity">
      {running && (
        <div class="notice task">
          <div>
            <span id="task">{running.label}</span>
            {running.total ? (
              <progress key="known" aria-labelledby="task" value={running.done} max={running.total} />
            ) : (
              <progress key="unknown" aria-labelledby="task" />
            )}
          </div>
          <button type="button" class="quiet" onClick={running.cancel}>
            Cancel
          </button>
        </div>
      )}
      {problem.value && (
        <div class="notice bad">
          <p role="alert">{problem.value}</p>
          <button type="button" class="quiet" onClick={() => (problem.value = undefined)}>
            Dismiss
          </button>
        </div>
      )}
    </aside>
  );
}

export function Shell(): VNode {
  const current = VIEWS.find((view) => view.hash === hash.value) ?? VIEWS[0];
  useEffect(() => {
    document.title = `${current.name} · Veilsig`;
  }, [current]);
  return (
    <>
      <header>
        <span class="brand">
          <img src="icon.svg" alt="" width="28" height="28" /> Veilsig
        </span>
        <nav aria-label="Views">
          {VIEWS.map(({ hash, name, Icon }) => (
            <a key={hash} href={hash} aria-current={hash === current.hash ? 'page' : undefined}>
              <Icon /> {name}
            </a>
          ))}
        </nav>
        <button
          type="button"
          class="plain"
          onClick={() => confirm('Delete every key, token and result of this demo?') && reset()}
        >
          <RotateCcw /> Reset
        </button>
      </header>
      <main aria-busy={!!task.value}>
        <current.View />
      </main>
      <Notices />
      <footer>
        <h2>Use it in your app</h2>
        <Code code={INSTALL} />
        <p class="hint">
          This page plays every role, and sends nothing anywhere. Its keys lie unprotected in this browser, so use them
          for nothing real.
        </p>
      </footer>
    </>
  );
}
