import { runInNewContext } from 'node:vm';
import { demangleSentence, hasMangledNames } from '../listing/mangled-names';

/** Only a name that is made to expand without end takes this long. */
const PATIENCE_MS = 2000;

/** The same, with the names of C++ and Rust in each message demangled. */
export async function withPlainNames<T extends { readonly message: string }>(all: readonly T[]): Promise<readonly T[]> {
  if (!all.some(({ message }) => hasMangledNames(message))) return all;
  const { loadDemangler } = await import('../listing/demangler');
  const demangle = await loadDemangler();
  const work = () => all.map((each) => ({ ...each, message: demangleSentence(each.message, demangle) }));
  try {
    return runInNewContext('work()', { work }, { timeout: PATIENCE_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return all;
    throw error;
  }
}
