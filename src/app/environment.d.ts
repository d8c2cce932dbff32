/// <reference types="vite-plugin-pwa/vanillajs" />

/** Made by `src/worker/first-result.ts`. The development server leaves it out. */
declare module 'virtual:first-result' {
  const result: ReturnType<typeof import('../worker/first-result').firstResult> | undefined;
  export default result;
}

/** These two are made by `build/clang-plugin.ts`. */
declare module 'virtual:clang-files' {
  const files: import('../clang/files').ClangFiles;
  export default files;
}

declare module 'virtual:example-ir' {
  const shipped: import('../clang/written').ShippedIr;
  export default shipped;
}

/** Made by `build/solver.ts`. */
declare module 'virtual:solver-files' {
  const files: import('../solver/files').SolverFiles;
  export default files;
}
