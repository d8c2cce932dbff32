/// <reference types="vite-plugin-pwa/vanillajs" />

/** Made by `src/worker/first-result.ts`. The development server leaves it out. */
declare module 'virtual:first-result' {
  const result: ReturnType<typeof import('../worker/first-result').firstResult> | undefined;
  export default result;
}
