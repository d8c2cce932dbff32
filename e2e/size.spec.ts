import { expect, test } from '@playwright/test';
import { firstViewBytes, siteBytes } from './support/size';

test('the first view takes at most 250 kB gzipped, and the whole site 1.5 MB', () => {
  expect(firstViewBytes()).toBeLessThan(250_000);
  expect(siteBytes()).toBeLessThan(1_500_000);
});
