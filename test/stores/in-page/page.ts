import { indexedDbStore } from '../../../src/entries/stores.js';
import { collect } from '../../support/group.js';
import { describeStore } from '../../support/store-contract.js';
import { tests } from './stand-ins.js';

describeStore('indexedDbStore', () => [indexedDbStore('contract'), indexedDbStore('contract')], { ttlMs: 1500 });

/** The result of one of IndexedDB's own requests. */
const resultOf = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject, onblocked: reject }),
  );

Object.assign(globalThis, { indexedDbStore, collect, tests, resultOf });
