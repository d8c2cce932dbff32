import { describe, expect, test } from 'vitest';
import { Session } from '../../src/compiler/pipeline/session';
import { placeRemarks } from '../../src/dumps/place-remarks';
import { readDump } from '../../src/dumps/reader';
import { isRemarks } from '../../src/dumps/recognise';
import { readRecords } from '../../src/dumps/records';
import { CLANG, clangRecords, clangSays, loopsInC, outputsOf } from '../support/dumps';
import { hasTools } from '../support/toolchain';

const ASKING = '-Rpass=loop-vec -Rpass-missed=loop-vec -Rpass-analysis=loop-vec';
const unoptimised = () => outputsOf(`${CLANG} -g -emit-llvm -Xclang -disable-llvm-passes`, loopsInC).stdout;

describe.skipIf(!hasTools('clang-22', 'opt-22'))('LLVM’s remarks', () => {
  const printed = {
    records: clangRecords,
    'records with CRLF': () => `\uFEFF${clangRecords().replaceAll('\n', '\r\n')}`,
    '-Rpass': () => clangSays(ASKING),
    '-Rpass in colour': () => clangSays(`${ASKING} -fcolor-diagnostics`),
    '-Rpass as clang-cl prints it': () => clangSays(`${ASKING} -fdiagnostics-format=msvc`),
    opt: () => outputsOf(`opt-22 -O2 -S ${ASKING.replaceAll('Rpass', 'pass-remarks')}`, unoptimised()).stderr,
  };

  test.each(Object.keys(printed))('%s', (form) => {
    const text = printed[form]();
    expect(isRemarks(text)).toBe(true);
    const remarks = readRecords(text).remarks.filter(({ pass }) => pass === 'loop-vectorize');
    expect(remarks.map(({ kind, line }) => `${kind} ${line}`).join()).toBe(
      'applied 5,applied 10,note 16,missed 15,applied 19,note 23,missed 22',
    );
    expect(remarks[0].message).toBe('vectorized loop (vectorization width: 8, interleaved count: 4)');
    expect(remarks[2].message).toMatch(/separate loop Backward loop carried .*:16:12$/);
  });

  test('those between the prints of a dump are kept', () => {
    const dump = readDump(clangSays(`${ASKING} -emit-llvm -mllvm -print-changed`));
    expect(readRecords(dump.remarks.join('\n'))).toEqual(readRecords(clangSays(ASKING)));
  });

  test('a cut record is left out, and the others stay', () => {
    const cut = clangRecords().slice(0, clangRecords().indexOf('CantReorderFPOps'));
    const { remarks, brokenAt } = readRecords(cut);
    expect(cut.split('\n')[brokenAt - 1]).toBe('--- !AnalysisFPCommute');
    expect(remarks.some(({ function: name, pass }) => name === 'rec' && pass === 'loop-vectorize')).toBe(true);
  });

  test.each(['records', '-Rpass'])('%s find their function and loop in IR with debug information', (form) => {
    const session = new Session();
    session.load(unoptimised());
    const remarks = readRecords(printed[form]()).remarks.filter(({ pass }) => pass === 'loop-vectorize');
    const [first, reason, second, ...others] = placeRemarks(session.definition('two'), remarks);
    expect(others).toEqual([]);
    const lines = unoptimised().split('\n');
    expect([first, reason, second].map(({ at }) => lines[at - 1])).toEqual(
      [/!llvm\.loop/, /load|fadd/, /!llvm\.loop/].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(reason.loop).toBe(second.loop);
    expect(first.loop).not.toBe(second.loop);
  });
});

test.skipIf(!hasTools('rustc'))('rustc’s remarks', () => {
  const source = '#[no_mangle] pub fn sum(a: &[i32]) -> i32 { a.iter().fold(0, |s, x| s.wrapping_add(*x)) }';
  const { stderr } = outputsOf(
    'rustc -O --crate-type=lib -Cdebuginfo=1 -Cremark=loop-vectorize --emit=asm=- -',
    source,
  );
  expect(isRemarks(stderr)).toBe(true);
  expect(readRecords(stderr).remarks).toMatchObject([
    { pass: 'loop-vectorize', kind: 'applied', file: expect.stringMatching(/\.rs$/) },
  ]);
});

test('code that quotes a remark is code', () => {
  expect(isRemarks('// a.c:5:3: remark: vectorized loop [-Rpass=loop-vectorize]\nint x;\n')).toBe(false);
  expect(isRemarks('void f(void) { puts("a.c:5:3: remark: none"); }\n')).toBe(false);
});
