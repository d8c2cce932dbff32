import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';

const gzipped = (paths: string[]) =>
  paths.reduce((sum, path) => sum + gzipSync(readFileSync(`dist/${path}`)).length, 0);

test('the first view takes at most 250 kB gzipped, and the whole site 1.5 MB', () => {
  const named = readFileSync('dist/index.html', 'utf8').match(/assets\/[^"]+/g) ?? [];
  expect(gzipped(['index.html', ...named])).toBeLessThan(250_000);
  expect(
    gzipped(readdirSync('dist', { recursive: true, encoding: 'utf8' }).filter((path) => path.includes('.'))),
  ).toBeLessThan(1_500_000);
});
