/**
 * Shows the names of C++ and Rust demangled. Results keep the linker's names, so downloads and links stay valid.
 * A name that is not known yet shows as it is, and is asked of a worker that exists only from then on.
 */
import { useCallback } from 'react';
import { create } from 'zustand';
import { type Demangle, demangleText } from '../../listing/mangled-names';
import type { DemanglerService } from '../../worker/demangler.worker';
import { ignoreCancelled, WorkerQueue } from '../client/worker-queue';
import { titleOf } from '../storage/title';
import { useDocument } from './document';

/** Only a name that is made to expand without end takes this long. */
const PATIENCE_MS = 2000;

const queue = new WorkerQueue<DemanglerService>(
  () => new Worker(new URL('../../worker/demangler.worker.ts', import.meta.url), { type: 'module' }),
);
const known = new Map<string, string>();
let wanted: string[] = [];

/** Each call gives a new function, which tells those who use it that there are new answers. */
function lookUp(): Demangle {
  return (symbol) => {
    if (!known.has(symbol)) {
      known.set(symbol, symbol);
      if (wanted.push(symbol) === 1) queueMicrotask(() => ask().catch(ignoreCancelled));
    }
    return known.get(symbol) as string;
  };
}

const useNames = create(() => ({ demangle: lookUp() }));

/** Rejects as a cancelled job does if the worker fails or takes too long. */
export async function demangleAll(symbols: readonly string[]): Promise<string[]> {
  await queue.ask((service) => service.load());
  const limit = new AbortController();
  return queue.ask(
    (service) => {
      setTimeout(() => limit.abort(), PATIENCE_MS);
      return service.demangle(symbols);
    },
    { signal: limit.signal },
  );
}

async function ask(): Promise<void> {
  const symbols = wanted;
  wanted = [];
  const names = await demangleAll(symbols);
  for (const [index, symbol] of symbols.entries()) known.set(symbol, names[index]);
  useNames.setState({ demangle: lookUp() });
}

export function useDemangle(): Demangle {
  return useNames(({ demangle }) => demangle);
}

export function useDocumentTitle(): string {
  return demangleText(useDocument(titleOf), useDemangle());
}

export const useIsIr = (): boolean => useDocument(({ settings }) => (settings.language ?? 'ir') === 'ir');

/** What a menu or a heading calls a function: `@f` in IR, `f` in C, `f(int)` in C++. */
export function useFunctionTitle(): (name: string) => string {
  const demangle = useDemangle();
  const sigil = useIsIr() ? '@' : '';
  return useCallback(
    (name) => {
      const plain = demangleText(name, demangle);
      return plain === name ? sigil + name : plain;
    },
    [demangle, sigil],
  );
}

/** For a parameter or a variable, which the compiler names as `%a` or `@table`. */
export function useVariableTitle(): (name: string) => string {
  const demangle = useDemangle();
  const isIr = useIsIr();
  return (name) => demangleText(isIr ? name : name.replace(/^[%@]/, ''), demangle);
}
