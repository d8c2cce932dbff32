/** `lanewise/compare` in Node. `compare-browser.ts` has its types. */
import { comparerOn } from './library/compare-source';
import { nodeHost } from './library/node-host';
import { readSolver } from './solver/node';

export const compare = comparerOn(nodeHost, () => readSolver());
