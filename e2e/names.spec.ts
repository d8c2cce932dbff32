import { expect, test } from './support/app';

const AVX2 = 'x86_64-avx2';
const FIRST_COMPILE = { timeout: 90_000 };

const functionMenu = (page) => page.getByRole('combobox', { name: 'Function' });

test('pasted IR shows the names of C++ demangled, without clang and without its library', async ({ app, page }) => {
  const fetched = [];
  page.context().on('request', (request) => fetched.push(request.url()));
  await app.open({
    source: `define linkonce_odr i32 @_ZSt3absi(i32 %x) {
  ret i32 %x
}
define i32 @_ZN3geo4areaEii(i32 %w, i32 %h) {
  %a = call i32 @_ZSt3absi(i32 %w)
  %r = call i32 @_Z5scaleii(i32 %a, i32 %h)
  ret i32 %r
}
declare i32 @_Z5scaleii(i32, i32)`,
    settings: { targets: [AVX2] },
  });
  const menu = functionMenu(page);
  await expect(menu.getByRole('option')).toHaveText(['geo::area(int, int)', 'List 1 library function']);
  await expect(app.assembly(AVX2)).toContainText('scale(int, int)');
  await expect(await app.show('Remarks')).toContainText('std::abs(int) is inlined');
  await app.editor.getByText('@_ZN3geo4areaEii').hover();
  await expect(page.locator('.monaco-hover').filter({ hasText: 'geo::area(int, int)' })).toBeVisible();
  await menu.selectOption('List 1 library function');
  await menu.selectOption('std::abs(int)');
  await expect(app.assembly(AVX2)).toContainText('std::abs(int):');
  expect(fetched.filter((url) => url.includes('/clang/'))).toEqual([]);
});

test('a line of C marks its code through inlining, and a suggested edit can be undone', async ({ app, page }) => {
  const source = `static int weigh(int x) {
  return x * 77;
}
void scale(int *out, const int *from, int n) {
  for (int i = 0; i < n; i++)
    out[i] = weigh(from[i]);
}
`;
  await app.open({ source, settings: { language: 'c', targets: [AVX2] } });
  const verdict = app.pane('Verdict');
  await expect(verdict).toContainText('1 run-time test', FIRST_COMPILE);
  await expect(functionMenu(page)).toHaveValue('scale');

  await app.sourceLine('x * 77').hover({ position: { x: 60, y: 8 } });
  const multiply = app.assembly(AVX2).getByRole('option').filter({ hasText: 'vpmulld' }).first();
  await expect(multiply).toHaveAttribute('aria-selected', 'true');
  await multiply.click();
  const topsOf = (rows) => rows.evaluateAll((all) => all.map((row) => Math.round(row.getBoundingClientRect().top)));
  const lines = await topsOf(app.sourceLine('x * 77').or(app.sourceLine('weigh(from')));
  expect(lines).toHaveLength(2);
  await expect.poll(() => topsOf(app.pane('Source').locator('.source-marked'))).toEqual(expect.arrayContaining(lines));
  await expect(functionMenu(page)).toHaveValue('scale');

  await verdict.getByRole('button', { name: 'Add restrict to out' }).click();
  await expect(app.sourceLine('int *restrict out')).toBeVisible();
  await expect(verdict).not.toContainText('run-time test');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(verdict).toContainText('1 run-time test');
});
