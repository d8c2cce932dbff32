import { runInNewContext } from 'node:vm';
import type { Limit } from './plain-names';

/** Only a name that is made to expand without end takes this long. */
const PATIENCE_MS = 2000;

/** For Node. */
export const demanglingLimit: Limit = (work) => {
  try {
    return runInNewContext('work()', { work }, { timeout: PATIENCE_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
};
