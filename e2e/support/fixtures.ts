import { readFileSync } from 'node:fs';

/** The text of `e2e/fixtures/NAME.ll`. */
export function fixture(name: string): string {
  return readFileSync(new URL(`../fixtures/${name}.ll`, import.meta.url), 'utf8');
}
