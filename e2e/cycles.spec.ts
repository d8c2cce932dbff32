import { expect, test } from './support/app';
import { floatSum } from './support/sources';

test('the Cycles pane says what limits a loop, and follows the source, the CPU and the passes', async ({
  app,
  page,
}) => {
  await app.open({ source: floatSum, settings: { targets: ['x86_64-avx2'] } });
  await page.getByRole('region', { name: 'Verdict' }).getByRole('button', { name: '3 cycles' }).click();
  const pane = page.getByRole('region', { name: 'Cycles' });
  await expect(pane).toContainText('Bound by a chain');
  await expect(pane.getByRole('table', { name: /^Pressure on each port/ })).toContainText('FP2, FP3');

  const link = pane.locator('tr.link').first();
  await expect(link).toContainText('vaddss');
  await link.getByRole('button').click();
  await expect(link).toHaveClass(/marked/);
  await app.expectAccessible();

  await pane.getByRole('combobox', { name: 'CPU' }).selectOption('icelake-server');
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('4 cycles an element');

  const baseline = await app.show('Baseline');
  await baseline.getByRole('button', { name: 'Pin a baseline' }).click();
  await page.getByRole('region', { name: 'Verdict' }).getByRole('button', { name: 'Add reassoc' }).click();
  await expect(baseline).toContainText(/Cycles an element \(Ice Lake server\) 4 → 0\.\d+ \d+× as fast/);
  await app.show('Cycles');
  await expect(pane.getByRole('list', { name: 'Figures' })).toContainText('the speed of the scalar loop');
});
