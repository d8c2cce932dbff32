import { expect, test } from 'vitest';
import { llvmCommands } from '../../src/app/shell/llvm-commands';
import { withInsertions } from '../../src/app/state/source-text';
import { createDocument } from '../../src/document/document';
import { addOverlapping } from '../../src/lessons/programs/loops';
import { misaligned } from '../../src/lessons/programs/scalar';
import { CompilerService } from '../../src/worker/service';
import { assemble } from '../support/toolchain';

/** A service with `source` loaded, and its first function as the page would show it. */
function open(source, settings = {}) {
  const service = new CompilerService();
  const document = createDocument({ source, settings });
  service.load(source);
  const { compilation } = service.present(document);
  const subject = { function: compilation.function, settings: compilation.settings, view: document.view };
  return { service, document, compilation, subject };
}

const empty = 'define void @f() {\n  ret void\n}\n';

test('a loop that is peeled and vectorised counts as one vectorised loop', () => {
  const { service, document, subject } = open(misaligned.source, { options: { 'vectorize.peel': 'always' } });
  expect(service.result(subject).remarks.map(({ code }) => code)).toContain('peeled');
  expect(service.compareWithBaseline(subject, document).current.measures.vectorisedLoops).toBe(1);
});

test('assembly without directives is partial if a function could not be read', () => {
  const bare = (source) => {
    const { service, subject } = open(source);
    return service.bareAssembly(subject.settings);
  };
  expect(bare(empty).ok).toBe(true);
  expect(bare(`${empty}define void @g() {\n  frobnicate\n}\n`)).toEqual({ ok: false, text: bare(empty).text });
});

test.each(['ppc64le-pwr8', 'aarch64-neon', 'x86_64-sse4'])('assembly without directives assembles for %s', (target) => {
  const constants = `@text = private constant [3 x i8] c"hi\\00"
define ptr @g(ptr %p) {
  store <4 x i32> <i32 1, i32 70, i32 3, i32 900>, ptr %p
  ret ptr @text
}\n`;
  const loop = (name) => addOverlapping.source.replace(/@\w+/, `@${name}`);
  const { service, subject } = open(loop('one') + constants + loop('two'), { targets: [target] });
  const { ok, text } = service.bareAssembly(subject.settings);
  expect(ok).toBe(true);
  expect(text).not.toMatch(/\.(globl|type|size|section|cfi_)/);
  expect(assemble(target, text).length).toBeGreaterThan(0);
});

test('a block named like a keyword is in the control flow', () => {
  const { service, subject } = open('define void @f() {\nentry:\n  br label %define\ndefine:\n  ret void\n}\n');
  expect(service.controlFlow(subject, 'input').blocks).toMatchObject([
    { name: '%entry', successors: [1] },
    { name: '%define', successors: [] },
  ]);
});

test('the nearest opt command has early-cse', () => {
  const { service, compilation } = open(empty, { passes: ['early-cse'] });
  const { opt } = llvmCommands({ ...compilation, catalogue: service.catalogue() }, 'f.ll');
  expect(opt).toContain("-passes='function(early-cse)'");
});

test.each([
  ['carriage returns', (text) => text.replaceAll('\n', '\r')],
  ['Windows line ends', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\uFEFF${text}`],
])('a suggested edit lands in the same place in a source with %s', (_, respell) => {
  const fixed = (source) => {
    const { fix } = open(source).compilation.results[0].remarks.find((remark) => remark.fix?.kind === 'edit');
    return withInsertions(source, fix.insertions);
  };
  for (const source of [addOverlapping.source, addOverlapping.source.replace(/^.*?(?=define)/s, '')]) {
    expect(fixed(source)).toContain('ptr noalias %');
    expect(fixed(respell(source))).toBe(respell(fixed(source)));
  }
});
