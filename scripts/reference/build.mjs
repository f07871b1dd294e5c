// Writes the API reference to docs/reference, and fails if an exported name or a member of one has no doc comment.
// TypeDoc needs an older TypeScript than the project's, so this folder is a package that only this script installs.
import { install, run } from '../tools.mjs';

const here = new URL('.', import.meta.url);
install(here);
run(here, process.execPath, ['node_modules/typedoc/bin/typedoc']);
