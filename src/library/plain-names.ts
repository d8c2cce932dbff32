/** Messages with the names of C++ and Rust demangled. The demangler is loaded only if there is such a name. */
import type { CompileResult } from '..';
import { demangleSentence, hasMangledNames } from '../listing/mangled-names';

/** Gives up, with `undefined`, on work that takes too long. */
export type Limit = <T>(work: () => T) => T | undefined;

export async function withPlainNames<T extends { readonly message: string }>(
  all: readonly T[],
  limit: Limit,
): Promise<readonly T[]> {
  if (!all.some(({ message }) => hasMangledNames(message))) return all;
  const { loadDemangler } = await import('../listing/demangler');
  const demangle = await loadDemangler();
  return limit(() => all.map((each) => ({ ...each, message: demangleSentence(each.message, demangle) }))) ?? all;
}

export async function resultWithPlainNames(result: CompileResult, limit: Limit): Promise<CompileResult> {
  const { diagnostics, report } = result;
  return {
    ...result,
    diagnostics: await withPlainNames(diagnostics, limit),
    report: { ...report, remarks: await withPlainNames(report.remarks, limit) },
  };
}
