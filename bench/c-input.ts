/** Edits to C and C++ in the page, once clang is loaded, beside a whole run of `clang-22 -O2` on the same text. */
import { execFileSync } from 'node:child_process';
import { fastest } from './fastest';
import { caretToEndOf, medianOf, openSite, paintTime, retypeLastDigit } from './page';
import { milliseconds, type Row } from './rows';

/** Each has the line `int step = 1000;`, whose last digit is edited. */
const cases = [
  {
    work: 'plain C',
    language: 'c',
    limit: 300,
    source: 'void add(int *a, long n) {\n  int step = 1000;\n  for (long i = 0; i < n; i++) a[i] += step;\n}\n',
  },
  {
    work: 'C with `immintrin.h`',
    language: 'c',
    limit: 1000,
    source: `#include <immintrin.h>
__m256i add(__m256i a, int *out) {
  int step = 1000;
  *out = step;
  return _mm256_add_epi32(a, _mm256_set1_epi32(step));
}
`,
  },
  {
    work: 'C++ with `<vector>` and `<algorithm>`',
    language: 'c++',
    limit: 1000,
    source: `#include <algorithm>
#include <vector>
void add(std::vector<int> &v) {
  int step = 1000;
  std::transform(v.begin(), v.end(), v.begin(), [=](int x) { return x + step; });
}
`,
  },
] as const;

export async function* cInputRows(): AsyncGenerator<Row> {
  const site = await openSite();
  try {
    for (const { work, language, limit, source } of cases) {
      const page = await site.open(source, { language, targets: ['x86_64-avx2'] });
      await page.locator('section[aria-label^="Assembly"] .listing').waitFor();
      await caretToEndOf(page, source.split('\n').indexOf('  int step = 1000;') + 1);
      await page.keyboard.press('ArrowLeft');
      // No text comes twice, since the page remembers the IR of recent ones.
      const edit = (count: number) => paintTime(page, () => retypeLastDigit(page, String(count + 1)), 'Assembly');
      const ours = await medianOf(page, 9, edit);
      await page.close();
      const args = ['-O2', '-march=x86-64-v3', '-S', '-o', '-', '-x', language, '-'];
      const peer = fastest(5, () => execFileSync('clang-22', args, { input: source }));
      yield {
        work: `Edit to painted result, ${work}`,
        ours: milliseconds(ours),
        peer: milliseconds(peer),
        target: milliseconds(limit),
        holds: ours <= limit,
      };
    }
  } finally {
    await site.close();
  }
}
