import { expect, test } from './support/app';

const saxpy = `#include <stddef.h>
void saxpy(float *restrict y, const float *restrict x, float k, int n) {
  for (int i = 0; i < n; i++) y[i] += k * x[i];
}`;

async function measured(app, source, language = 'c') {
  await app.open({ source, settings: { language }, perspective: 'speed' });
  const pane = await app.show('Measure');
  await pane.getByRole('button', { name: 'Measure', exact: true }).click();
  await pane.getByRole('button', { name: 'Measure again' }).waitFor({ timeout: 60_000 });
  return pane;
}

test('Measure times a loop with and without vectors, and beside the real LLVM', async ({ app }) => {
  test.slow();
  const pane = await measured(app, saxpy);
  await expect(pane.getByRole('rowheader')).toHaveText(['Lanewise', 'Without vectorising']);
  await expect(pane).toContainText('This is WebAssembly in this browser');
  await expect(pane.getByRole('img', { name: /Nanoseconds/ })).toContainText('estimate');
  const { name } = await app.download(() => pane.getByRole('button', { name: 'Download the .wasm file' }).click());
  expect(name).toBe('saxpy.wasm');

  await pane.getByLabel('Beside LLVM').check();
  await expect(pane.getByRole('rowheader', { name: 'LLVM -O3' })).toBeVisible({ timeout: 60_000 });
  await pane.getByRole('button', { name: 'Measure again' }).waitFor({ timeout: 60_000 });
  const llvm = pane.getByRole('region', { name: 'LLVM -O3 on WebAssembly' });
  await expect(llvm).toContainText('Line 3: vectorized loop');
  await app.expectAccessible();
  await llvm.getByRole('button', { name: 'Open its pipeline' }).click();
  await expect(app.pane('Passes')).toContainText(/LoopVectorize|loop-vectorize/);
});

test('Measure says why it cannot run a function', async ({ app }) => {
  const source = 'declare i32 @getchar()\ndefine i32 @f() {\n  %c = call i32 @getchar()\n  ret i32 %c\n}\n';
  await expect((await measured(app, source, 'ir')).getByRole('alert')).toContainText('calls getchar');
});
