import { readdirSync, readFileSync } from 'node:fs';
import { clangSays } from '../test/support/dumps';
import { hasTools } from '../test/support/toolchain';
import { expect, test } from './support/app';

const settings = { targets: ['x86_64-avx2'] };
const PROOF = { timeout: 60_000 };
const halve = (name, body) => `define i8 @${name}(i8 %x) {\n  %y = ${body}\n  ret i8 %y\n}\n`;
const verdictIn = (pane) => pane.getByRole('status').filter({ has: pane.page().locator('strong') });

test('each pair of rewrites gets its verdict, and each counterexample shows in Lanes', async ({ app }) => {
  test.setTimeout(240_000);
  await app.open({ source: '', settings });
  await app.chooseView('Compare');
  let last = 'none';
  for (const name of readdirSync('test/rewrites').filter((each) => each.endsWith('.c'))) {
    await app.openFile(name, readFileSync(`test/rewrites/${name}`, 'utf8'));
    const pane = await app.show('Compare');

    const wanted = name.startsWith('different') ? /^Different/ : /bound/.test(name) ? /^Proved up to/ : /^Proved It/;
    // A quick verdict may come before this looks, so the last pair's is told apart by its text.
    await expect(verdictIn(pane), name).not.toHaveText(last, PROOF);
    await expect(verdictIn(pane), name).toHaveText(wanted, PROOF);
    if (name.startsWith('different')) last = await verdictIn(pane).textContent();

    await expect(pane).toContainText('Instructions');
    if (!name.startsWith('different')) continue;
    await pane.getByRole('button', { name: 'Watch it in Lanes' }).click();
    await expect(app.pane('Lanes').getByRole('button', { name: 'Go there' }), name).toBeVisible();
  }
});

test('a function is compared with its baseline', async ({ app }) => {
  await app.open({ source: halve('f', 'udiv i8 %x, 2'), settings });
  await app.chooseView('Compare');
  const pane = app.pane('Compare');
  await pane.getByRole('button', { name: 'Pin a baseline' }).click();
  await app.paste(halve('f', 'ashr i8 %x, 1'));
  await app.show('Compare');
  await expect(verdictIn(pane)).toHaveText(/Different .* in the baseline, and .* in the source/);
  await app.expectAccessible();
  await pane.getByRole('button', { name: 'Watch it in Lanes' }).click();
  await expect(app.pane('Lanes').getByRole('button', { name: 'Go there' })).toBeVisible();
});

test('without the solver, testing still answers and says why', async ({ app, context }) => {
  await context.route(/\/z3\//, (route) => route.fulfill({ status: 404 }));
  await app.open({ source: halve('f', 'udiv i8 %x, 2') + halve('g', 'lshr i8 %x, 1'), settings });
  await app.chooseView('Compare');
  await expect(verdictIn(app.pane('Compare'))).toHaveText(/^Tested No difference .* could not be loaded/, PROOF);
});

test('a long proof can be cancelled', async ({ app }) => {
  const remainder = (name, body) => `define i64 @${name}(i64 %x, i64 %y) {\n${body}\n  ret i64 %r\n}\n`;
  const source =
    remainder('f', '  %r = urem i64 %x, %y') +
    remainder('g', '  %q = udiv i64 %x, %y\n  %p = mul i64 %q, %y\n  %r = sub i64 %x, %p');
  await app.open({ source, settings });
  await app.chooseView('Compare');
  const pane = app.pane('Compare');
  await expect(verdictIn(pane)).toContainText('Proving…', PROOF);
  await pane.getByRole('button', { name: 'Cancel' }).click();
  await expect(verdictIn(pane)).toHaveText(/^Tested .* it was cancelled/);
});

test('a pass is proved from its diff', async ({ app }) => {
  await app.open({ source: halve('f', 'udiv i8 %x, 2'), settings });
  await app.selectStage('simplify');
  const diff = await app.show('Diff');
  await diff.getByRole('button', { name: 'Prove' }).click();
  await expect(verdictIn(diff)).toHaveText(/^Proved It holds for all inputs\./, PROOF);
});

test('so is one of LLVM’s', async ({ app }) => {
  test.skip(!hasTools('clang-22'), 'clang-22 makes the dump');
  const source = clangSays('-emit-llvm -mllvm -print-changed', 'unsigned half(unsigned x) { return x / 2; }');
  await app.open({ source, settings });
  await app.stage('llvm:InstCombinePass').locator('.pass-name').click();
  const diff = await app.show('Diff');
  await diff.getByRole('button', { name: 'Prove' }).click();
  await expect(verdictIn(diff)).toHaveText(/^Proved It holds for all inputs/, PROOF);
});
