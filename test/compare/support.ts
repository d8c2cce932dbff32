import { pathToFileURL } from 'node:url';
import { packedSolver } from '../../build/solver';
import { readSolver } from '../../src/solver/node';

export const solver = await readSolver(pathToFileURL(`${packedSolver()}/`));

/** The limit is generous, so that a busy machine changes no verdict. */
export const proving = { seconds: 60, loadSolver: async () => solver };
