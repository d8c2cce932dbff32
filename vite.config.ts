import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { clang } from './build/clang-plugin.ts';
import { trimDockStyles } from './build/dock-styles.ts';
import { firstResult } from './build/first-result.ts';
import { completeLicences, LICENCES_FILE, noteWorkerPackages } from './build/licences.ts';
import { solver } from './build/solver.ts';

/** Only the site's own scripts run, and nothing is fetched from anywhere. Monaco needs the inline styles. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "manifest-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "style-src 'self' 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page itself, so that it holds on any static host. The development server needs more than it allows. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY }, injectTo: 'head-prepend' },
  ],
};

export default defineConfig({
  base: './',
  plugins: [
    react(),
    contentSecurityPolicy,
    firstResult,
    trimDockStyles,
    clang,
    solver,
    completeLicences,
    VitePWA({
      registerType: 'prompt',
      injectRegister: false,
      manifest: {
        name: 'Lanewise',
        short_name: 'Lanewise',
        theme_color: '#2f5bd3',
        icons: [{ src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' }],
      },
      workbox: {
        globPatterns: ['**/*.{html,js,css,svg,ttf}'],
        maximumFileSizeToCacheInBytes: 8 * 1024 * 1024,
        ignoreURLParametersMatching: [/.*/],
        navigateFallback: null,
        clientsClaim: true,
      },
    }),
  ],
  worker: {
    format: 'es',
    plugins: () => [noteWorkerPackages],
    // Safari runs a worker's entry a second time if a chunk imports it, so what chunks share must not lie there.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: 'compiler', test: /src.compiler/, tags: ['$initial'] }] } },
    },
  },
  build: {
    target: 'es2023',
    license: { fileName: LICENCES_FILE },
    chunkSizeWarningLimit: 5000,
    reportCompressedSize: false,
  },
});
