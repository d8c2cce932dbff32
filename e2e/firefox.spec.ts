/** Playwright cannot drive a stock Firefox, so Puppeteer does, over WebDriver BiDi. */
import { expect, test } from '@playwright/test';
import { launch, type Page } from 'puppeteer-core';
import { createDocument } from '../src/document/document';
import { encodeFragment } from '../src/document/permalink';

const source = `float sum(const float *a, long n) {
  float s = 0;
  for (long i = 0; i < n; i++) s += a[i];
  return s;
}
`;

const paneOf = (name: string) => `[role=region][aria-label="${name}"], section[aria-label="${name}"]`;
const ASSEMBLY = 'Assembly: x86_64-avx2';

const textIn = (page: Page, pane: string) =>
  expect.poll(() => page.$$eval(paneOf(pane), (found) => found.map((each) => each.textContent).join()), {
    timeout: 90_000,
  });

test('in Firefox, C is compiled, mended, edited, and shared by link', async ({ baseURL }) => {
  const executablePath = process.env.FIREFOX ?? '/usr/bin/firefox-esr';
  await using browser = await launch({
    browser: 'firefox',
    executablePath,
    defaultViewport: { width: 1366, height: 768 },
  });
  const page = await browser.newPage();
  const faults: unknown[] = [];
  page.on('pageerror', (error) => faults.push(error));
  const settings = { language: 'c' as const, targets: ['x86_64-avx2'] };
  await page.goto(`${baseURL}${await encodeFragment(createDocument({ source, settings }))}`);
  await textIn(page, 'Verdict').toMatch(/not vectorised/i);
  await textIn(page, ASSEMBLY).toContain('vaddss');

  await page.locator(`${paneOf('Verdict')} ::-p-text(Allow reordering with a pragma)`).click();
  await textIn(page, ASSEMBLY).toMatch(/vaddps.*%ymm/);
  await textIn(page, 'Diff').toContain('<8 x float>');

  await page.locator('.monaco-editor .view-lines').click();
  await page.keyboard.down('Control');
  await page.keyboard.press('Home');
  await page.keyboard.up('Control');
  await page.keyboard.type('#define float double\n');
  await textIn(page, ASSEMBLY).toMatch(/vaddpd.*%ymm/);

  await page.locator('input[type=checkbox][aria-label="vectorize"]').click();
  await textIn(page, ASSEMBLY).not.toMatch(/vaddpd.*%ymm/);

  await page.locator('button ::-p-text(Share)').click();
  const address = () => page.evaluate(() => location.href);
  await expect.poll(address).toMatch(/#v1\//);
  const link = await address();

  const second = await browser.newPage();
  await second.goto(link);
  await textIn(second, ASSEMBLY).toContain('vaddsd');
  expect(faults).toEqual([]);
});
