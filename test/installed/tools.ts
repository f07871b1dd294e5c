// Tools that the checkout lacks, installed into the app.
import { join } from 'node:path';
import { app, run } from './support.js';

export const NEXT = ['next@16.5.3', 'react@19.3.1', 'react-dom@19.3.1'];

export const install = (...tools) =>
  run('npm', ['install', '--save-exact', '--no-audit', '--no-fund', '--prefer-offline', ...tools]);

export const tool = (name) => join(app, 'node_modules/.bin', name);
