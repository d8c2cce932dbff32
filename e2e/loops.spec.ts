import { expect, test } from './support/app';
import { fixture } from './support/fixtures';

test('every loop has a verdict on every target, with its reasons, costs and predicates', async ({ app }) => {
  await app.open({ source: fixture('loops') });
  const pane = await app.show('Loops');
  const verdict = pane.getByRole('group', { name: 'Verdict' });
  const cell = (name: RegExp) => pane.getByRole('button', { name });
  await expect(pane.getByRole('table', { name: 'Loops by target' }).getByRole('button')).toHaveCount(33);

  await cell(/%total on POWER8: scalar, 2 reasons/).click();
  const obstacles = verdict.getByRole('listitem');
  await expect(obstacles).toHaveCount(2);
  await expect(obstacles.filter({ hasText: 'line 39' })).toContainText('@weigh');
  await verdict.getByRole('button', { name: 'Add reassoc' }).click();
  await expect(cell(/%total on POWER8: scalar, 1 reason/)).toBeVisible();

  await cell(/%clip on .*SVE: masked/).click();
  await expect(verdict.getByRole('row', { name: /^active ∧ %positive/ })).toContainText('store i32 %y');
  await app.expectAccessible();

  await cell(/%scale on .*AVX2: vector, 8 lanes/).click();
  await expect(verdict.getByRole('row', { name: /^8 lanes/ })).toContainText('chosen');
  await verdict.getByRole('button', { name: /^Add noalias/ }).click();
  await expect(cell(/%scale on .*AVX2: fused/)).toBeVisible();
  await expect(verdict).toContainText('done in the next loop');
  await cell(/%clip on .*AVX2: vector/).click();
  await expect(verdict).toContainText('Run-time testsnone');
  await verdict.getByRole('button', { name: 'Show the code' }).click();
  await expect(app.assembly('x86_64-avx2')).toContainText('vpaddd');

  await app.passSwitch('vectorize').uncheck();
  await expect(pane).toContainText('vectorize is off');
});
