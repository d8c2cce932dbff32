/** The Firefox Profiler's demangler, which is cpp_demangle and rustc-demangle as WebAssembly. Import it lazily. */
import * as bindings from 'gecko-profiler-demangle/index_bg.js';
import moduleUrl from 'gecko-profiler-demangle/index_bg.wasm?url&inline';
import type { Demangle } from './mangled-names';

/** The rest of a longer one would only widen its pane. */
const MAX_NAME_LENGTH = 1000;

/** The bindings hold one instance. */
let loading: Promise<Demangle> | undefined;

/** A name of a few hundred characters can stand for gigabytes of text, so call the result under a time limit. */
export function loadDemangler(): Promise<Demangle> {
  loading ??= instantiate();
  return loading;
}

async function instantiate(): Promise<Demangle> {
  const { instance } = await WebAssembly.instantiateStreaming(fetch(moduleUrl), { './index_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return (symbol) => {
    const name = bindings.demangle_any(symbol);
    // What it cannot read, it gives back without the underscore.
    if (symbol.endsWith(name)) return symbol;
    return name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name;
  };
}
