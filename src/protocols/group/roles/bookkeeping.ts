// All the code that reads or writes a group's books. Roles check their arguments and then load it, so that a page
// which only joins, signs and verifies does not download it.
export { Books } from '../books/books.js';
export { follow } from '../books/following.js';
export { createRegistry, openRegistry, signposts } from '../books/registry.js';
export { Scanner } from '../books/scanner.js';
export { SealedRecords } from '../books/sealed.js';
export { answered, invite, issue } from './admit.js';
export { census, membersOf } from './members.js';
export { refreshOf } from './refresh.js';
export { restore } from './restore.js';
export { revoke, seatsOf } from './revoke.js';
export { rotate } from './rotate.js';
