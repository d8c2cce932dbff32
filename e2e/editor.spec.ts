import { expect, test } from './support/app';
import { floatSum, manyFunctions, unoptimised, vectorAdd } from './support/sources';

test('Enter after a name that is not defined yet starts a line, unless a suggestion was chosen', async ({
  app,
  page,
}) => {
  await app.open({ source: floatSum.replaceAll('%more', '%exitcond') });
  await app.sourceLine('%new = fadd').click();
  await page.keyboard.press('End');
  await page.keyboard.press('Enter');
  for (const keys of [['Enter'], ['ArrowDown', 'Enter']]) {
    await page.keyboard.type('br label %exit');
    await expect(page.getByRole('option', { name: /^%exitcond/ })).toBeVisible();
    for (const key of keys) await page.keyboard.press(key);
  }
  await expect(app.editor.locator('.view-line').filter({ hasText: 'br label %exit' })).toHaveText([
    /%exit$/,
    /%exitcond$/,
  ]);
});

test('while the source is broken, marks stay with their lines', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await app.sourceLine('%x = load').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('\n  nonsense\n');
  await expect(app.assembly()).toContainText('Outdated');
  await app.sourceLine('%sum = add').click();
  await expect(app.assembly().locator('.marked')).toHaveText([/vadduwm/]);

  await app.sourceLine('ret void').click();
  await app
    .assembly()
    .getByRole('option', { name: /vadduwm/ })
    .click();
  const top = async (locator) => (await locator.boundingBox()).y;
  await expect
    .poll(() => top(app.pane('Source').locator('.source-marked')))
    .toBe(await top(app.sourceLine('%sum = add')));
});

test('an error leads the caret to its place, and the mended function is the one shown', async ({ app, page }) => {
  await app.open({ source: vectorAdd + unoptimised.replace('mul i32', 'Xmul i32') });
  await expect(app.assembly()).toContainText('add:');
  await app.editor.waitFor();
  await app.pane('Source').getByRole('list', { name: 'Problems' }).getByRole('button').first().click();
  await expect(app.pane('Source').getByRole('textbox', { name: 'LLVM IR' })).toBeFocused();
  await page.keyboard.press('Delete');
  await expect(app.assembly()).toContainText('scale:');
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test('the editor has line numbers and large text, keeps its place, and goes to an error', async ({ app, page }) => {
    await app.open({ source: `${manyFunctions(2, 50)}define void @g() {\n  nonsense\n}\n` });
    const field = page.getByRole('textbox', { name: 'LLVM IR' });
    const line = (number) => app.pane('Source').locator(`[data-line="${number}"]`);
    await expect(field).toHaveCSS('font-size', '16px');
    expect(await line(7).evaluate((row) => getComputedStyle(row, '::before').content)).toBe('"7"');

    await line(70).scrollIntoViewIfNeeded();
    const tabs = page.getByRole('navigation', { name: 'Panes' });
    await tabs.getByRole('button', { name: 'Diff' }).tap();
    await tabs.getByRole('button', { name: 'Source' }).tap();
    await expect(line(70)).toBeInViewport();

    await page.getByRole('list', { name: 'Problems' }).getByRole('button').tap();
    await expect(line(108)).toBeInViewport();
    await expect(field).toBeFocused();
    expect(
      await field.evaluate(({ value, selectionStart }: HTMLTextAreaElement) => value.slice(selectionStart)),
    ).toMatch(/^nonsense/);
  });
});

test('a paste shows the first function with a loop, whole remarks, and no metadata', async ({ app }) => {
  const metadata = Array.from({ length: 60 }, (_, index) => `!${index} = !{i32 ${index}}\n`).join('');
  await app.open();
  await app.paste(manyFunctions(2, 50) + floatSum + metadata);
  await expect(app.sourceLine('define float @sum')).toBeInViewport();
  await expect(app.sourceLine('!0 = ')).toBeAttached();
  await expect(app.sourceLine('!1 = ')).not.toBeAttached();
  const pieces = app.editor.locator('.source-remark-text');
  await expect(pieces.first()).toBeVisible();
  const pane = await app.pane('Source').boundingBox();
  for (const piece of await pieces.all()) {
    const { x, width } = await piece.boundingBox();
    expect(x + width).toBeLessThanOrEqual(pane.x + pane.width);
  }
});
