import { expect, test } from './support/app';

const columns = (below) => `void sweep(float *a, int n) {
  for (int x = 1; x < n; x++)
    for (int y = 1; y < n - 1; y++) a[y * n + x] += a[${below}];
}`;

test('the SCoP pane draws a nest before and after, and the dependence that forbids a new order', async ({ app }) => {
  await app.open({ source: '', settings: { targets: ['x86_64-avx2'] } });
  await app.openFile('sweep.c', columns('(y - 1) * n + x'));
  await expect(app.pane('Verdict')).toContainText('Vectorised', { timeout: 60_000 });
  const pane = await app.show('SCoP');
  await expect(pane.getByRole('img', { name: 'After: column by column' })).toBeVisible();
  await expect(pane).toContainText('(0, 1) from the store');
  await app.expectAccessible();

  await app.openFile('skew.c', columns('(y + 1) * n + x - 1'));
  await app.show('SCoP');
  await expect(pane).toContainText('In the way: (1, -1)');
  await expect(pane.getByRole('img', { name: 'Refused: column by column' }).locator('path.forbids')).toHaveCount(1);
});
