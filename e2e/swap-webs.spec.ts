import { expect, test } from './support/app';
import { fixture } from './support/fixtures';

test('webs show what became of each swap, in both modes and step by step', async ({ app }) => {
  await app.open({ source: fixture('webs') });
  const pane = app.pane('Swap webs');
  const graph = (title: string) => pane.getByRole('listbox', { name: `Web 1 of webs: ${title}` });
  const nodes = (title: string, name: RegExp) => graph(title).getByRole('option', { name });
  await expect(pane.getByRole('button', { name: /^Web 1/ })).toContainText('2 → 1 swap, 2 → 0 in loops');
  await expect(nodes('changes', /^xxswapd.*, removed/)).toHaveCount(2);
  await expect(nodes('changes', /^xxswapd.*, inserted/)).toHaveCount(1);
  await expect(graph('changes')).toContainText('loop %loop');

  await pane.getByLabel('View', { exact: true }).selectOption('Before and after');
  await expect(nodes('before', /^xxswapd/)).toHaveCount(2);
  await expect(nodes('after', /^xxswapd/)).toHaveCount(1);
  await pane.getByLabel('View', { exact: true }).selectOption('Classic and placement');
  await expect(nodes('classic', /, kept/)).toHaveCount(2);
  await expect(nodes('placement', /, removed/)).toHaveCount(2);

  await pane.getByLabel('Mode').selectOption('classic');
  await pane.getByLabel('View', { exact: true }).selectOption('Step by step');
  await expect(pane.getByRole('group', { name: 'Step' })).toHaveText(/gather.*join.*reject.*mark.*rewrite/);
  await expect(nodes('steps', /to blame/)).toHaveCount(0);
  await pane.getByRole('button', { name: 'Next step' }).click({ clickCount: 2, delay: 50 });
  await expect(pane.getByRole('status')).toContainText('The whole web is rejected, because the argument %k');
  await expect(nodes('steps', /^argument.*to blame/)).toHaveCount(1);
  await app.expectAccessible();

  await pane.getByLabel('View', { exact: true }).selectOption('What changed');
  await pane.getByRole('button', { name: 'Remove them anyway' }).click();
  await expect(app.assembly()).toContainText('Wrong on purpose');
  await expect(app.stage('swap-removal').getByRole('button', { name: /^results differ/ })).toBeVisible();
});

test('nodes are tied to source and assembly, and work by keyboard, as text and as SVG', async ({ app, page }) => {
  await app.open({ source: fixture('webs') });
  const pane = app.pane('Swap webs');
  const marked = { selected: true };
  await pane.getByRole('option', { name: /^vadduwm/ }).click();
  await expect(app.assembly().getByRole('option', marked)).toContainText(['vadduwm']);
  await page.mouse.move(0, 0);
  await page.keyboard.press('ArrowDown');
  await expect(pane.getByRole('status')).toContainText(/xxswapd.*removed:/);

  await app
    .assembly()
    .getByRole('option', { name: /xxspltw/ })
    .click();
  await expect(pane.getByRole('option', marked)).toContainText(['Lane 1 becomes lane 3.']);

  const { name, text } = await app.download(() => pane.getByRole('button', { name: 'Export as SVG' }).click());
  expect(name).toMatch(/\.svg$/);
  expect(text).toContain('Lane 1 becomes lane 3.');
  expect(text).not.toContain('var(--');
  await pane.getByRole('button', { name: 'Show as text' }).click();
  await expect(pane.getByRole('listitem').filter({ hasText: /^lxvd2x/ })).toContainText('halves swapped');

  await app.passSwitch('swap-removal').uncheck();
  await expect(pane).toContainText('swap-removal is off, so the code keeps 4 swaps, 2 in loops.');
});

test('other targets say why they have no webs, and a web of 500 nodes is drawn', async ({ app, page }) => {
  const steps = Array.from({ length: 167 }, (_, index) => {
    const [p, x] = [`%p${index}`, `%x${index}`];
    return `${p} = getelementptr <4 x i32>, ptr %a, i64 ${index}
      ${x} = load <4 x i32>, ptr ${p}, align 4
      %s${index + 1} = add <4 x i32> %s${index}, ${x}`;
  });
  const source = `define <4 x i32> @sum(ptr %a, <4 x i32> %s0) {\n${steps.join('\n')}\nret <4 x i32> %s167\n}`;
  await app.open({ source, settings: { targets: ['ppc64le-pwr9'] }, front: ['swap-webs'] });
  const pane = app.pane('Swap webs');
  await expect(pane).toContainText(/POWER9 needs no swaps.*lxv and stxv/);
  await pane.getByRole('button', { name: 'Show the webs on POWER8' }).click();
  await expect(pane.locator('.graph-node').nth(499)).toBeAttached();
  await pane.getByRole('listbox').focus();
  await page.keyboard.press('End');
  await expect(pane.locator('.graph-node').last()).toBeInViewport();
});
