import { expect, test } from './support/app';

const AVX2 = 'x86_64-avx2';

test('pasted IR shows the names of C++ demangled, without clang and without its library', async ({ app, page }) => {
  const fetched = [];
  page.context().on('request', (request) => fetched.push(request.url()));
  await app.open({
    source: `define linkonce_odr i32 @_ZSt3absi(i32 %x) {
  ret i32 %x
}
define i32 @_ZN3geo4areaEii(i32 %w, i32 %h) {
  %a = call i32 @_ZSt3absi(i32 %w)
  %b = call i32 @_Z4samei(i32 %h)
  %r = call i32 @_Z5scaleii(i32 %a, i32 %b)
  ret i32 %r
}
define i32 @_Z4samei(i32 %x) {
  ret i32 %x
}
declare i32 @_Z5scaleii(i32, i32)`,
    settings: { targets: [AVX2] },
  });
  const menu = page.getByRole('combobox', { name: 'Function' });
  await expect(menu.getByRole('option')).toHaveText(['geo::area(int, int)', 'same(int)', 'List 1 library function']);
  await expect(app.assembly(AVX2)).toContainText('scale(int, int)');
  await expect(await app.show('Remarks')).toContainText('same(int) is inlined');
  await app.editor.getByText('@_ZN3geo4areaEii').hover();
  await expect(page.locator('.monaco-hover').filter({ hasText: 'geo::area(int, int)' })).toBeVisible();
  await menu.selectOption('List 1 library function');
  await menu.selectOption('std::abs(int)');
  await expect(app.assembly(AVX2)).toContainText('std::abs(int):');
  await expect(page).toHaveTitle(/std::abs\(int\)/);
  await app.menu('File', /^Recent/);
  await expect(page.getByRole('dialog').getByRole('listitem')).toContainText(['std::abs(int)']);
  expect(fetched.filter((url) => url.includes('/clang/'))).toEqual([]);
});
