/** `npm run screenshot`: the README's picture, taken of the built site's first view. */
import type { AddressInfo } from 'node:net';
import { chromium } from '@playwright/test';
import { serveSite } from '../e2e/support/site';
import config from '../playwright.config';

const server = await serveSite(new URL('http://localhost:0/'));
const browser = await chromium.launch(config.use?.launchOptions);
const page = await browser.newPage({ viewport: { width: 1600, height: 860 }, serviceWorkers: 'block' });
await page.goto(`http://localhost:${(server.address() as AddressInfo).port}/`);
await page.getByRole('button', { name: 'Dismiss the hint' }).click();
for (const part of ['.monaco-editor .view-line', '.graph-node']) await page.locator(part).first().waitFor();
await page
  .getByText(/No pass changed/)
  .first()
  .waitFor();
await page.mouse.move(0, 0);
await page.screenshot({ path: 'docs/screenshot.png' });
await browser.close();
server.close();
