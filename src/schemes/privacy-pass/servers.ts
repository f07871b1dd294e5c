// The work of issuers and origins: one chunk that loads on first use, so that a client's page goes without it.
export { jobOf } from './issuer/orders.js';
export { routes } from './issuer/routes.js';
export { gateOf } from './origin/gate.js';
