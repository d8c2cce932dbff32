import { existsSync } from 'node:fs';
import { defineConfig } from '@playwright/test';

const port = Number(process.env.LANEWISE_E2E_PORT ?? 4719);
const baseURL = `http://localhost:${port}/courses/compilers/`;

/** The whole browser builds a window for each test, which costs half as much again as the shell. */
const BROWSERS = ['/usr/bin/chromium-headless-shell', '/usr/bin/chromium', '/usr/bin/chromium-browser'];
/** Without one, Playwright's own. */
const executablePath = process.env.CHROMIUM ?? BROWSERS.find(existsSync);

const WAIT = 30_000;

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: WAIT },
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1366, height: 768 },
    actionTimeout: WAIT,
    permissions: ['clipboard-read', 'clipboard-write'],
    // Only the offline tests need the site cached.
    serviceWorkers: 'block',
    launchOptions: { executablePath, args: ['--disable-gpu', '--disable-quic'] },
  },
  webServer: { command: `npx tsx e2e/support/serve.ts ${baseURL}`, url: baseURL, timeout: 300_000 },
});
