import { appendFileSync, cpSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { expect, test } from './support/app';
import { serveSite } from './support/site';
import { unoptimised } from './support/sources';

test.use({ serviceWorkers: 'allow' });
// The browser alone decides when a service worker takes over, and now and then it waits for longer than a test.
test.describe.configure({ retries: 2 });

test('an update keeps the edit, in a first visit too, and the site then works offline', async ({ app, page }, {
  outputDir,
}) => {
  cpSync('dist', outputDir, { recursive: true });
  const url = new URL('http://localhost:0/own/host/');
  const server = await serveSite(url, outputDir);
  url.port = String((server.address() as AddressInfo).port);
  try {
    await page.goto(url.href);
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);

    // The first update finds the page as it was first loaded, and the second finds one that came from the cache.
    for (const version of [2, 3]) {
      appendFileSync(`${outputDir}/sw.js`, `\n// Version ${version}.\n`);
      await page.evaluate(async () => void (await navigator.serviceWorker.ready).update());
      await page.getByRole('button', { name: 'Update' }).waitFor();
      await app.typeAtTop(`; typed just before version ${version}\n`);
      await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Update' }).click()]);
      await expect(app.sourceLine(`; typed just before version ${version}`)).toBeVisible();
    }

    await page.goto(`${url.href}#v2/abc`);
    await page.getByRole('button', { name: 'Update' }).click();
    await expect(page.getByRole('status')).toHaveText('No newer version was found at this site.');
    appendFileSync(`${outputDir}/sw.js`, '\n// Version 4.\n');
    await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Update' }).click()]);
    expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting)).toBeNull();
    expect(page.url()).toContain('#v2/abc');
    await page.getByRole('button', { name: 'Go on without it' }).click();
    await expect(app.sourceLine('; typed just before version 3')).toBeVisible();
  } finally {
    server.closeAllConnections();
    server.close();
  }

  await page.reload();
  await app.paste(unoptimised);
  await expect(app.assembly()).toContainText('scale:');
  await expect((await app.show('Control flow')).getByRole('listbox')).toBeVisible();
});
