import { flow } from '../../src/flow.js';
import { pooled } from '../../src/pooled.js';

export const GET = async () => Response.json(await flow());
export const POST = async () => Response.json(await pooled());
