/** What is promised for good. A name may be added here; none may go. */
import { expect, test } from 'vitest';
import * as library from '../src';
import { asm } from '../src/cli/commands/asm';
import { link } from '../src/cli/commands/link';
import { opt } from '../src/cli/commands/opt';
import { serve } from '../src/cli/commands/serve';
import { catalogue } from '../src/compiler/pipeline/catalogue';

const words = (text) => expect.arrayContaining(text.split(/\s+/));
const namesOf = (list) => list.map(({ name }) => name);

test('the library and its results', () => {
  expect(Object.keys(library)).toEqual(['compile']);
  const result = library.compile(`define void @f() {
entry:
  br label %loop
loop:
  br label %loop
}
define`);
  expect(Object.keys(result)).toEqual(words('ok target text diagnostics report'));
  expect(Object.keys(result.diagnostics[0])).toEqual(words('severity line column message'));
  expect(Object.keys(result.report)).toEqual(words('version target functions stats remarks'));
  expect(Object.keys(result.report.functions[0])).toEqual(words('name compiled'));
  expect(Object.keys(result.report.remarks[0])).toEqual(words('pass function kind code line message'));
});

test.each([
  ['serve', serve, '--port'],
  ['opt', opt, '--target --passes --disable --set --output --report --keep-going'],
  ['asm', asm, '--target --passes --disable --set --output --report --keep-going'],
  ['link', link, '--target --passes --disable --set --base'],
])('the flags of %s', (name, command, flags) => {
  expect(command.name()).toBe(name);
  expect(command.options.map(({ long }) => long)).toEqual(words(flags));
});

test('the names of targets and passes', () => {
  expect(namesOf(catalogue.targets)).toEqual(
    words('ppc64le-pwr8 ppc64le-pwr9 aarch64-neon aarch64-sve x86_64-sse4 x86_64-avx2'),
  );
  expect(namesOf(catalogue.passes)).toEqual(
    words(`inline mem2reg early-cse simplify simplify-cfg cse dce licm loop-rotate shuffle-remat mask-simplify
      loop-induction forward-optree loop-distribute vectorize slp loop-unswitch loop-peel loop-unroll safepoint-removal clean-up
      loop-promote early-unroll swap-removal`),
  );
});
