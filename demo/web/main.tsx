import { render } from 'preact';
import { loaded } from './engine/saved.js';
import { create, currentScene, form } from './group/state.js';
import { Shell } from './ui/shell.js';
import './styles/page.css';
import './styles/parts.css';

loaded().then(() => {
  // A first visit starts with a group, one tap away from a signature.
  if (!currentScene() && form.value.scheme === 'hdmr18') create();
  render(<Shell />, document.getElementById('app') as HTMLElement);
});

// Only a secure origin has service workers. Without one the page works, but not offline.
if (import.meta.env.PROD) navigator.serviceWorker?.register('service-worker.js').catch(() => {});
