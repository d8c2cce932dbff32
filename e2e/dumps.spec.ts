import { clangRecords, clangSays, loopsInC } from '../test/support/dumps';
import { hasTools } from '../test/support/toolchain';
import { expect, test } from './support/app';

test.skip(!hasTools('clang-22'), 'clang-22 makes the dumps');

const changed = () => clangSays('-emit-llvm -fno-discard-value-names -mllvm -print-changed');
const choose = (app, key) => app.stage(`llvm:${key}`).locator('.pass-name').click();
const functionOf = (app) => app.page.getByRole('combobox', { name: 'Function' });

test('a pasted dump shows LLVM’s stages in every pane, and our passes go on from one', async ({ app, page }) => {
  await app.open();
  // Past 1 MB, so only its changes reach the editor.
  await app.paste(
    clangSays('-mllvm -print-after-all -mllvm -print-module-scope', loopsInC.slice(0, loopsInC.indexOf('int sumsq'))),
  );
  const [passes, verdict] = [app.pane('Passes'), app.pane('Verdict')];
  await expect(functionOf(app).getByRole('option')).toHaveText(['@saxpy']);
  await expect(app.stage('llvm:LoopVectorizePass').locator('[aria-current]')).toBeVisible();
  await expect(verdict).toContainText('Vectorised, into 2 loops of 8 lanes and of 4 lanes');
  await expect(app.pane('Loops')).toContainText('3 loops after LLVM’s LoopVectorizePass');
  await expect(app.stage('llvm:SROAPass').getByRole('img', { name: /same results/ })).toBeVisible();
  await app.expectAccessible();

  await choose(app, 'SROAPass');
  await app
    .pane('Diff')
    .getByText(/load float/)
    .last()
    .hover();
  await expect(page.getByRole('navigation', { name: 'Passes that touched the value' })).toContainText('llvm:');
  await expect(await app.show('Lanes')).toContainText('icmp slt');
  await expect(app.pane('Lanes').getByRole('combobox', { name: 'Stage' })).toHaveValue('llvm:SROAPass');

  await expect(app.stage('llvm:ADCEPass')).toBeHidden();
  await passes.getByRole('searchbox').fill('adce');
  await expect(passes.locator('[data-stage]')).toHaveText([/ADCEPass unchanged/]);
  await passes.getByRole('searchbox').fill('virtregrewriter');
  await choose(app, 'virtregrewriter');
  await expect(app.pane('Diff')).toContainText('Virtual Register Rewriter');
  await expect(await app.show('Control flow')).toContainText('bb.1');

  await passes.getByRole('searchbox').fill('');
  await choose(app, 'SROAPass');
  await passes.getByRole('button', { name: 'Continue with Lanewise' }).click();
  const both = app.pane('Side by side');
  await expect(both).toContainText('Lanewise for AVX2, from SROAPass');
  await both.getByRole('button', { name: 'Machine code' }).click();
  await expect(both).toContainText('VFMADD');
  await expect(both).toContainText('vfmadd');
  await app.expectAccessible();
  await page.goto(await app.share());
  await page.reload();
  await expect(both).toContainText('from SROAPass');
});

test('the check names a pass of LLVM’s that changed a result, and a cut dump says where it stops', async ({
  app,
  page,
}) => {
  const at = changed().indexOf('*** IR Dump After LoopUnrollPass on rec');
  const wrong =
    changed().slice(0, at) +
    changed()
      .slice(at)
      .replace(/(mul nsw i32 \S+), 3/, '$1, 5');
  await app.open({ source: wrong.slice(0, wrong.lastIndexOf('fadd')), selection: { function: 'rec' } });
  await expect(app.pane('Source')).toContainText('The dump stops here');
  await page.getByRole('button', { name: 'llvm:LoopUnrollPass changes the results' }).click();
  await page.getByRole('button', { name: 'Watch it in Lanes' }).click();
  await expect(app.pane('Lanes').getByRole('button', { name: 'Go there' })).toBeVisible();
});

test('a link of format 1 that selects a print as a function opens on that IR', async ({ app }) => {
  await app.open({ source: changed(), selection: { function: 'rec.after.SROAPass', stage: 'input' } });
  await expect(functionOf(app)).toHaveValue('rec');
  await expect(app.pane('Diff')).toContainText('the IR at llvm:SROAPass');
  expect((await app.download(() => app.menu('File', /^Download (the )?source/))).text).toBe(changed());
});

test('records stand beside our verdicts on C, whichever comes first, until it is edited', async ({ app }) => {
  await app.open();
  await app.openFile('loops.opt.yaml', clangRecords());
  await expect(app.pane('Remarks')).toContainText('Nothing in loops.opt.yaml is about this function');
  await app.openFile('loops.c', loopsInC);
  const verdict = app.pane('Verdict');
  await expect(verdict).toContainText('LLVM: Vectorised with 8 lanes', { timeout: 90_000 });
  await functionOf(app).selectOption('two');
  await expect(verdict.getByRole('listitem').filter({ hasText: 'Loop, line 22' })).toContainText(
    /Lanewise: Not vectorised.*LLVM: Not vectorised: cannot prove it is safe to reorder/,
  );
  await expect(await app.show('Remarks')).toContainText('loop-vectorize · applied · line 19');

  await app.typeAtTop('\n');
  await expect(verdict).toContainText('before it was edited');
  await expect(verdict).not.toContainText('LLVM: ');
  await app.paste(clangSays('-Rpass=loop-vectorize', `\n${loopsInC}`));
  await expect(verdict.getByRole('listitem').filter({ hasText: 'Loop, line 20' })).toContainText('LLVM: Vectorised');
});
