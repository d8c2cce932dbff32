import { describe, expect, test } from 'vitest';
import { readAndVerify, verifyFunction } from '../../src/compiler/analysis/verifier';
import { CompileError } from '../../src/compiler/codegen/compile-error';
import { expandForTarget } from '../../src/compiler/codegen/expand';
import { sharedIrFiles } from '../support/shared';
import { bareTarget, expandModule } from './harness';

const UNSUPPORTED =
  /^(Inline assembly|Exception handling|This operation on x86_fp80|On bare, the long double|Scalable vectors)/;

function refusalOf(fn, target = bareTarget) {
  try {
    expandForTarget(fn, target);
    return undefined;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return `${fn.line + error.origin.lines[0]}: ${error.message}`;
  }
}

const inFunction = (body) => `define void @f(ptr %p, i32 %n) {\n  ${body}\n  ret void\n}`;
const functionOf = (body) => readAndVerify(inFunction(body)).module.definitions()[0];

test.each([
  ['call void asm sideeffect "nop", ""()', '2: Inline assembly is not supported on bare.'],
  ['%x = load { i8, [2 x x86_amx] }, ptr %p', '2: The type x86_amx is not supported.'],
  ['%x = alloca <vscale x 4 x i32>', '2: Scalable vectors need SVE or RISC-V V, which bare does not have.'],
  ['call void @llvm.made.up()', '2: The intrinsic @llvm.made.up is not supported.'],
  [
    'call void @llvm.aarch64.isb(i32 15)',
    '2: @llvm.aarch64.isb is a target-specific intrinsic that is not supported on bare.',
  ],
])('refuses %s', (body, message) => {
  expect(refusalOf(functionOf(body))).toBe(message);
});

test('leaves scalable operations to a target that has them', () => {
  const fn = functionOf('%m = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i32(i32 0, i32 %n)');
  expect(refusalOf(fn, { ...bareTarget, scalable: true })).toBeUndefined();
  expect(fn.entry.first.callee.name).toBe('llvm.get.active.lane.mask.nxv4i1.i32');
});

test('an alloca stays in the entry block when an expansion above it branches', () => {
  const fn = functionOf('%old = atomicrmw nand ptr %p, i32 %n seq_cst\n%slot = alloca i32');
  expandForTarget(fn, bareTarget);
  expect(fn.entry.first.opcode).toBe('alloca');
});

test('indirect branches become comparisons only where there are several', () => {
  const body = (last) => `store ptr blockaddress(@f, %a), ptr %p\nindirectbr ptr %p, [label %a, label %b]
    a:\n${last}\nb:\n%x = phi i8 [ 0, %0 ], [ 1, %a ]`;
  expect(expandModule(inFunction(body('br label %b')))).toContain('indirectbr');
  const expanded = expandModule(inFunction(body('indirectbr ptr %p, [label %a, label %b]')));
  expect(expanded).not.toContain('indirectbr');
  expect(expanded.match(/icmp eq ptr %p, blockaddress\(@f, %a\)/g)).toHaveLength(2);
});

describe('a switch', () => {
  const lower = (values, destinations) => {
    const cases = values.map((value, index) => `i32 ${value}, label %d${index % destinations}`).join(' ');
    const blocks = Array.from({ length: destinations }, (_, index) => `d${index}:\nret void\n`).join('');
    return expandModule(inFunction(`switch i32 %n, label %other [ ${cases} ]\n${blocks}other:`));
  };

  test('is a table if dense', () => expect(lower([10, 11, 12, 14, 15], 5)).toMatch(/switch i64[^\]]*i64 5, label/));
  test('is a bit test with few destinations', () => expect(lower([9, 13, 32, 45], 1)).toMatch(/shl i64 1/));
  test('is a tree if sparse', () => expect(lower([1, 1000, 20000, 300000, 4000000], 5)).not.toMatch(/switch i/));
  test('keeps two dense runs whole', () => {
    expect(lower([0, 1, 2, 3, 4, 5, 900, 901, 902, 903], 10).match(/switch i64/g)).toHaveLength(2);
  });
});

test('every function in the corpus expands to valid IR, or needs a feature that is listed as unsupported', () => {
  for (const { name, text } of sharedIrFiles('corpus')) {
    const abi = { vaListBytes: 8, nextVariadicAddress: (_builder, list) => list };
    const target = { ...bareTarget, triple: 'powerpc64le-unknown-linux-gnu', abi };
    for (const fn of readAndVerify(text).module.definitions()) {
      const refusal = refusalOf(fn, target);
      if (refusal) expect(refusal.replace(/^\d+: /, ''), `${name} @${fn.name}`).toMatch(UNSUPPORTED);
      else expect(verifyFunction(fn), name).toEqual([]);
    }
  }
});
