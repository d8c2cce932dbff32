import { forwardedTree } from '../src/lessons/examples/polly';
import { expect, test } from './support/app';

test('the SCoP pane shows the tree that moved and the dependence that went', async ({ app }) => {
  await app.open(forwardedTree.document);
  const pane = await app.show('SCoP');
  await expect(pane).toContainText('1 SCoP, 1 of 1 tree forwarded');
  await expect(pane.getByRole('list', { name: 'Operand tree of %level' }).getByRole('listitem')).toHaveText([
    '%level fmul, copied',
    '%x loaded from in[i0]',
    '%gain read-only',
  ]);

  const [before, after] = ['before', 'after'].map((side) => pane.getByRole('group', { name: `${side} forwarding` }));
  await expect(before).toContainText('0 ≤ i0 < n');
  await expect(before.getByRole('button', { name: 'left[i0 + 1]' })).toBeVisible();
  await expect(before.getByRole('img', { name: /^%level from .* to emit$/ })).toBeVisible();
  await expect(after.getByRole('img', { name: /^%level from .* to emit, removed$/ })).toBeVisible();
  await expect(after.locator('.moved')).toHaveText([/%x.fwd = load/, /%level.fwd = fmul/]);
  await app.expectAccessible();

  await pane.getByRole('button', { name: 'After', exact: true }).click();
  await expect(before).toBeHidden();

  await app.passSwitch('forward-optree').uncheck();
  await expect(pane).toContainText('forward-optree is off');
  await pane.getByRole('button', { name: 'Switch it on' }).click();
  await expect(after).toBeVisible();
});

test('it says what keeps a loop out of every SCoP', async ({ app }) => {
  const source = forwardedTree.document.source?.replace('store float %y', 'store volatile float %y');
  await app.open({ source });
  const pane = await app.show('SCoP');
  await expect(pane.getByRole('button', { name: /no SCoP, because this store is volatile/ })).toBeVisible();
});
