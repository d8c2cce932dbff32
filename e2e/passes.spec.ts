import { expect, test } from './support/app';
import { floatSum, unoptimised, vectorAdd } from './support/sources';

const order = (app) =>
  app
    .pane('Passes')
    .locator('[data-stage]')
    .evaluateAll((rows) => rows.map((row) => row.dataset.stage));

test('the list says what each pass did, and the arrow keys step through the diffs', async ({ app, page }) => {
  await app.open({ source: unoptimised });
  await expect(app.stage('mem2reg')).toContainText('changed +1 −4');
  await app.unfoldPasses();
  await expect(app.stage('inline')).toContainText('unchanged');

  await app.selectStage('inline');
  await expect(app.pane('Diff')).toContainText('inline changed nothing');
  const rows = await order(app);
  for (const next of rows.slice(rows.indexOf('inline') + 1, rows.indexOf('mem2reg') + 1)) {
    await page.keyboard.press('ArrowDown');
    await expect(app.stage(next).locator('[aria-current]')).toBeFocused();
  }
  await expect(app.pane('Diff').getByRole('option', { name: /−.*alloca/ })).toBeVisible();
  await page.keyboard.press('End');
  await expect(app.pane('Diff').getByRole('combobox', { name: 'Newer stage' })).toHaveValue('assembly');
  await app.selectStage('allocate');
  await expect(
    app
      .pane('Diff')
      .getByRole('option', { name: /\+.*%r3/ })
      .first(),
  ).toBeVisible();

  await page.keyboard.press('Alt+[');
  await expect(app.stage('allocate').locator('[aria-current]')).toHaveCount(0);
});

test('passes are reordered by keyboard and by drag, and a broken order says why it matters', async ({ app }) => {
  await app.open({ source: unoptimised });
  await app.unfoldPasses();
  await app.selectStage('mem2reg');
  for (let place = (await order(app)).indexOf('mem2reg'); place > 1; place--) {
    await app.stage('mem2reg').locator('.pass-name').press('Alt+ArrowUp');
    await expect.poll(async () => (await order(app)).indexOf('mem2reg')).toBe(place - 1);
  }
  expect((await order(app)).slice(1, 3)).toEqual(['mem2reg', 'inline']);
  await expect(app.pane('Passes')).toContainText('inline usually runs before mem2reg');
  await expect(app.pane('Diff').getByRole('combobox', { name: 'Older stage' })).toHaveValue('input');

  await app.stage('simplify').dragTo(app.stage('mem2reg'));
  await expect.poll(async () => (await order(app)).slice(1, 3)).toEqual(['simplify', 'mem2reg']);
  await expect(app.pane('Diff').getByRole('combobox', { name: 'Older stage' })).toHaveValue('simplify');
});

test('presets switch many passes', async ({ app }) => {
  await app.open({ source: unoptimised });
  const preset = app.pane('Passes').getByRole('combobox', { name: 'Preset' });
  await expect(app.assembly()).not.toContainText('stw');
  await preset.selectOption('No passes');
  await expect(app.pane('Passes').getByRole('checkbox', { checked: true })).toHaveCount(0);
  await expect(app.assembly()).toContainText('stw');
  await app.passSwitch('mem2reg').check();
  await expect(preset).toHaveValue('Custom');
});

test("a pass's options are edited in place", async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await app.command('Pin a baseline');
  await app.selectStage('swap-removal');
  await page.getByRole('button', { name: 'Options of swap-removal' }).click();
  await page.getByRole('combobox', { name: 'mode', exact: true }).selectOption('classic');
  await expect(app.pane('Baseline')).toContainText('Now: POWER8, swap-removal.mode=classic');
  await app.expectAccessible();
  await page.getByRole('button', { name: 'Defaults' }).click();
  await expect(app.pane('Baseline')).toContainText('Now: POWER8, default passes');
});

test('any two stages are compared, and renumbering is no change', async ({ app, page }) => {
  await app.open({ source: unoptimised, selection: { stage: 'mem2reg' } });
  const diff = app.pane('Diff');
  await expect(diff.getByRole('option', { name: /xor/ })).toHaveText([/^\s+%\d+ = xor/]);

  await diff.getByRole('combobox', { name: 'Older stage' }).selectOption('input');
  await expect(diff.getByRole('combobox', { name: 'Older stage' })).toHaveValue('input');
  await diff.getByRole('combobox', { name: 'Newer stage' }).selectOption('clean-up');
  await expect(diff.getByRole('option', { name: /−.*alloca/ })).toBeVisible();
  await expect(diff.getByRole('option', { name: /\+.*shl/ })).toBeVisible();

  const stage = await app.download(() => page.getByRole('button', { name: 'Download this stage' }).click());
  expect(stage).toEqual({ name: 'scale.clean-up.ll', text: expect.stringContaining('shl') });
});

test('metadata, attributes and debug records are hidden by what they are', async ({ app, page }) => {
  const source = `define i32 @"a, !dbg !1 noundef"(ptr noundef %p) !dbg !4 {
  %v = load i32, ptr %p, !range !0
    #dbg_value(i32 %v, !5, !DIExpression(), !6)
  ret i32 %v
}
!0 = !{i32 0, i32 9}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocalVariable(name: "v", scope: !4, file: !2)
!6 = !DILocation(line: 1, scope: !4)
`;
  await app.open({ source, selection: { stage: 'input' } });
  const listing = app.pane('Diff').getByRole('listbox');
  await expect(listing).toContainText('@"a, !dbg !1 noundef"(ptr %p)');
  await expect(listing).not.toContainText(/!range|#dbg_value/);

  await page.getByRole('button', { name: 'Listing options' }).click();
  await page.getByRole('menuitemcheckbox', { name: 'Show attributes' }).click();
  await expect(listing).toContainText('(ptr noundef %p)');
  await page.getByRole('menuitemcheckbox', { name: 'Show metadata' }).click();
  await expect(listing).toContainText('!range !0');
  await expect(listing).not.toContainText('#dbg_value');
  await page.getByRole('menuitemcheckbox', { name: 'Show debug records' }).click();
  await expect(listing).toContainText('#dbg_value');
});

test('a pinned baseline shows what a pass and a target change', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await page.getByRole('button', { name: 'Pin as baseline' }).click();
  await app.passSwitch('swap-removal').uncheck();
  const baseline = app.pane('Baseline');
  await expect(baseline).toContainText('Baseline: POWER8, default passes');
  await expect(baseline).toContainText('Now: POWER8, without swap-removal');
  await expect(baseline).toContainText('Instructions 5 → 8 +3');
  await expect(baseline).toContainText('Swaps 0 → 3 +3');
  await expect(baseline.getByRole('option', { name: /\+.*xxswapd/ })).toHaveCount(3);

  await app.command('Focus on target NEON');
  await expect(baseline).toContainText('Now: NEON');
  await expect(baseline.getByRole('option', { name: /−.*vadduwm/ })).toBeVisible();
});

test('a suggested edit applies in one click, and undoes in one', async ({ app, page }) => {
  await app.open({ source: floatSum, settings: { targets: ['x86_64-avx2'] } });
  await app.command('Pin a baseline');
  await expect(app.pane('Source').locator('.source-remark.missed').first()).toBeVisible();
  await expect(app.editor).toContainText('reassoc');

  await app
    .pane('Verdict')
    .getByRole('button', { name: /^Add reassoc/ })
    .click();
  await expect(app.sourceLine('fadd reassoc')).toBeVisible();
  await expect(app.assembly('x86_64-avx2')).toContainText('vaddps');
  await expect(app.pane('Baseline')).toContainText('Vectorised loops 0 → 1');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(app.assembly('x86_64-avx2')).not.toContainText('vaddps');

  await app
    .pane('Source')
    .getByText(/^Add.reassoc/)
    .click();
  await expect(app.sourceLine('fadd reassoc')).toBeVisible();
  await app.focusEditor();
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(app.sourceLine('%new = fadd float')).toBeVisible();
});

test('a number out of range is refused with the range, and the old value stays', async ({ app, page }) => {
  await app.open();
  await app.stage('vectorize').hover();
  await app.stage('vectorize').locator('.pass-options').click();
  const field = page.getByRole('spinbutton', { name: 'unroll', exact: true });
  await field.fill('2');
  await field.press('Enter');
  await field.selectText();
  await field.pressSequentially('32');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/from \d+ to \d+, so it stays 2/);
  await field.blur();
  await expect(field).toHaveValue('2');
});
