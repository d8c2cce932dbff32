import { expect, test } from './support/app';
import { floatSum, unoptimised, vectorAdd } from './support/sources';

test('a value is followed from any line, with the passes that touched it', async ({ app, page }) => {
  await app.open({ source: unoptimised, selection: { stage: 'simplify' } });
  const marked = (pane) => pane.getByRole('listbox').getByRole('option', { selected: true });
  const touched = page.getByRole('navigation', { name: 'Passes that touched the value' });

  // The first result may move the line from under the pointer.
  await expect(async () => {
    await app.sourceLine('%4 = mul').hover();
    await expect(marked(app.pane('Diff'))).toHaveText([/mul/, /shl/], { timeout: 2000 });
  }).toPass();
  await expect(marked(app.assembly())).toHaveText([/slwi|sldi/]);
  await expect(touched).toContainText('simplify');

  await app.assembly().getByRole('option', { name: /xori/ }).click();
  await page.getByRole('heading', { name: 'Lanewise' }).hover();
  await expect(touched).toContainText('Line 6');
  const [mark, line] = [app.pane('Source').locator('.source-marked'), app.sourceLine('xor')];
  await expect.poll(async () => (await mark.boundingBox())?.y).toBe((await line.boundingBox())?.y);

  await app.focusEditor();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowUp');
  await expect(touched).toContainText('Line 4');
  await touched.getByRole('button', { name: 'mem2reg (removed it)' }).click();
  await expect(marked(app.pane('Diff'))).toHaveText([/−.*load/]);
});

test('hovering explains an instruction, with a lane diagram for a vector one', async ({ app, page }) => {
  const shuffle = `define <2 x i64> @mix(<2 x i64> %a, <2 x i64> %b) {
  %r = shufflevector <2 x i64> %a, <2 x i64> %b, <2 x i32> <i32 3, i32 0>
  ret <2 x i64> %r
}`;
  await app.open({
    source: vectorAdd + shuffle,
    settings: { disabled: ['swap-removal'] },
    selection: { stage: 'input' },
  });
  const card = page.getByRole('tooltip');
  // Remarks wrap lines as they arrive, which moves the text from under the mouse.
  await expect(async () => {
    await app.sourceLine('shufflevector').getByText('shufflevector').hover();
    await expect(card).toContainText('Builds a vector', { timeout: 5000 });
  }).toPass({ timeout: 30_000 });
  await expect(card.getByRole('img')).toHaveAccessibleName(/lane 0 from lane 1 of %b; lane 1 from lane 0 of %a/);

  await app
    .pane('Diff')
    .getByRole('option', { name: /ret void/ })
    .hover({ position: { x: 40, y: 8 } });
  await expect(card).toContainText('Returns to the caller');
  await expect(card.getByRole('img')).toBeHidden();

  await app
    .assembly()
    .getByRole('option', { name: /xxswapd/ })
    .first()
    .hover();
  await expect(card.getByRole('img')).toHaveAccessibleName(/lane 0 from lane 1 of \S+; lane 1 from lane 0/);
  await app
    .assembly()
    .getByRole('option', { name: /vadduwm/ })
    .hover();
  await expect(card).toContainText(/vadduwm Adds/);
  await expect(card.getByRole('img')).toHaveAccessibleName(/lane 3 from lane 3 of \S+ and lane 3 of \S+$/);
});

test('the editor goes to definitions, lists references and renames', async ({ app, page }) => {
  await app.open({ source: `${floatSum}define i64 @other(i64 %next) {\n  ret i64 %next\n}\n` });
  const putCaretOnNext = async () => {
    await app.sourceLine('%more = icmp').click();
    // The line under the mouse would be marked in place of the caret's.
    await page.mouse.move(0, 0);
    await page.keyboard.press('End');
    for (const _ of 't, 1024') await page.keyboard.press('ArrowLeft');
  };
  await putCaretOnNext();
  await page.keyboard.press('F12');
  await expect(page.getByRole('contentinfo')).toContainText('Line 11');

  await page.keyboard.press('Shift+F12');
  await expect(page.getByRole('tree', { name: 'References' }).getByRole('treeitem')).toHaveCount(3);
  await page.keyboard.press('Escape');

  await putCaretOnNext();
  await page.keyboard.press('F2');
  await page.getByRole('textbox', { name: /Rename input/ }).fill('step');
  await page.keyboard.press('Enter');
  await expect(app.sourceLine('icmp ult i64 %step')).toBeVisible();
  const { text } = await app.download(() => app.menu('File', 'Download source'));
  expect([text.match(/%step/g)?.length, text.match(/%next/g)?.length]).toEqual([3, 2]);
});

test('the editor completes, folds and outlines', async ({ app, page }) => {
  await app.open({ source: floatSum + vectorAdd });
  await app.sourceLine('%new = fadd').click();
  await page.keyboard.press('End');
  await page.keyboard.press('Enter');
  await page.keyboard.type('%twice = fmul float %xi, %tot');
  await expect(page.getByRole('option', { name: /^%total/ })).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(app.sourceLine('%twice = fmul float %xi, %total')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+[');
  await expect(app.sourceLine('%twice')).toBeHidden();
  await expect(app.sourceLine('loop:')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+O');
  await expect(page.getByRole('option', { name: /%done/ }).last()).toBeVisible();
  await page.keyboard.press('Escape');

  const outline = await app.show('Outline');
  await expect(outline.getByRole('button', { name: /^%loop/ })).toBeVisible();
  await outline.getByRole('button', { name: /^@add/ }).click();
  await expect(app.assembly()).toContainText('vadduwm');
});

test('the control flow of any stage is drawn, walked by keyboard, and exported', async ({ app, page }) => {
  await app.open({ source: floatSum, selection: { stage: 'input' } });
  const pane = await app.show('Control flow');
  const drawing = pane.getByRole('listbox');
  await expect(drawing.getByRole('option')).toHaveText([/^%entry/, /^%loop/, /^%done/]);
  await expect(drawing.locator('.graph-frame')).toHaveText('loop %loop');

  await drawing.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await expect(app.assembly().getByRole('option', { name: /fadds/, selected: true }).first()).toBeAttached();

  const width = async () => (await drawing.boundingBox())?.width ?? 0;
  const before = await width();
  await pane.getByRole('button', { name: 'Zoom in' }).click();
  await expect.poll(width).toBeGreaterThan(before);
  const [frame, start] = [await pane.boundingBox(), await drawing.boundingBox()];
  await page.mouse.move(frame.x + 100, frame.y + 150);
  await page.mouse.down();
  await page.mouse.move(frame.x + 160, frame.y + 150, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await drawing.boundingBox())?.x).toBeCloseTo(start.x + 60, -1);

  const { name, text } = await app.download(() => pane.getByRole('button', { name: 'Export as SVG' }).click());
  expect(name).toBe('Blocks-of-sum-after-input.svg');
  expect(text).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*fadd/s);
  expect(text).not.toContain('var(--');

  await pane.getByRole('combobox', { name: 'Stage' }).selectOption('assembly');
  await expect(drawing).toContainText('blr');
  await pane.getByRole('button', { name: 'Show as text' }).click();
  await expect(pane.getByRole('list')).toContainText('(back edge)');
});
