// Keeps the whole site for use offline. A new version takes over once every tab of the old one has closed.
import { type PrecacheEntry, precacheAndRoute } from 'workbox-precaching';

declare const FILES: PrecacheEntry[];

precacheAndRoute(FILES, { ignoreURLParametersMatching: [/./] });
