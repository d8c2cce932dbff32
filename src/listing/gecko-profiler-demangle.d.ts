/** The package's own entry imports WebAssembly as a module, which neither browsers nor Node 20 can do. */
declare module 'gecko-profiler-demangle/index_bg.js' {
  export function demangle_any(symbol: string): string;
  export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
}
