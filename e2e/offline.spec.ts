import { appendFileSync, cpSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { expect, test } from './support/app';
import { serveSite } from './support/site';
import { unoptimised } from './support/sources';

test.use({ serviceWorkers: 'allow' });

test('after one visit the site works offline, and an update keeps the edit', async ({ app, page }, { outputDir }) => {
  cpSync('dist', outputDir, { recursive: true });
  const url = new URL('http://localhost:0/own/host/');
  const server = await serveSite(url, outputDir);
  url.port = String((server.address() as AddressInfo).port);
  try {
    await page.goto(url.href);
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);

    appendFileSync(`${outputDir}/sw.js`, '\n// The next version.\n');
    await page.reload();
    await page.getByRole('button', { name: 'Update' }).waitFor();
    await app.typeAtTop('; typed just before the update\n');
    await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Update' }).click()]);
    await expect(app.sourceLine('; typed just before the update')).toBeVisible();
  } finally {
    server.closeAllConnections();
    server.close();
  }

  await page.reload();
  await app.paste(unoptimised);
  await expect(app.assembly()).toContainText('scale:');
  await expect((await app.show('Control flow')).getByRole('listbox')).toBeVisible();
});
