import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { mcaCycles } from '../../bench/mca';
import { compile, cycles } from '../../src';
import { listedTarget } from '../../src/compiler/targets/list';

/** A counted loop over `%a`, which carries `%s`. */
const loop = (type, body, attributes = 'noalias') => `
define ${type} @f(ptr ${attributes} %a, ptr ${attributes} %b, i64 %n, ${type} %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi ${type} [ %k, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds ${type}, ptr %a, i64 %i
  %x = load ${type}, ptr %at
  ${body}
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret ${type} %t
}
declare i32 @g(i32)`;

const target = 'x86_64-avx2';
const orderedSum = loop('float', '%t = fadd float %s, %x');
const freeSum = loop('float', '%t = fadd reassoc float %s, %x');
const quotients = loop(
  'float',
  '%q = fdiv float %x, %k\n%to = getelementptr inbounds float, ptr %b, i64 %i\nstore float %q, ptr %to\n%t = fadd float %k, %k',
);
const hash = loop('i32', '%m = mul i32 %s, %k\n%t = xor i32 %m, %x');
const mainLoop = (source, options) => cycles(source, { target, ...options }).loops.find(({ remainder }) => !remainder);

describe('an estimate', () => {
  it('follows a chain round the loop, on the CPU that is asked for', () => {
    expect(mainLoop(orderedSum)).toMatchObject({ function: 'f', line: 13, cycles: 3, elements: 1 });
    expect(mainLoop(orderedSum, { cpu: 'icelake-server' }).cycles).toBe(4);
    expect(mainLoop(hash)).toMatchObject({ cycles: 4, bound: expect.stringContaining('chain of imull → xorl') });
  });

  it('names the port that is the limit', () => {
    expect(mainLoop(quotients).bound).toMatch(/^Bound by port FP1: (\d )?vdivps/);
  });

  it('counts elements and the gain, and sets the remainder apart', () => {
    const { loops } = cycles(freeSum, { target });
    expect(loops.map(({ elements, remainder }) => [elements, remainder])).toEqual([
      [32, false],
      [8, true],
      [1, true],
    ]);
    expect(loops[0].gain).toBe(32);
    expect(compile(freeSum, { target }).text).toContain(`${loops[0].label}:`);
  });

  it('sees that a byte which is set from the flags waits for its register', () => {
    const counting = loop(
      'i32',
      '%above = icmp sgt i32 %x, %k\n%wide = zext i1 %above to i32\n%m = mul i32 %wide, %k\n%t = xor i32 %m, %s',
    );
    const { assembly, cycles: ours } = mainLoop(counting, { passes: [] });
    const [theirs] = mcaCycles(listedTarget(target).triple, 'znver4', [assembly]);
    expect(assembly).toMatch(/set[gl]/);
    expect(ours).toBeCloseTo(theirs, 0);
  });

  it('lets the short runs of a scalar inner loop overlap, in the gain of a vectorised nest', () => {
    const filter = `
define void @f(ptr noalias %y, ptr noalias %x, ptr noalias %h, i64 %taps, i64 %n) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %store ]
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %s = phi float [ 0.0, %outer ], [ %t, %inner ]
  %place = add nuw nsw i64 %i, %k
  %x.at = getelementptr inbounds float, ptr %x, i64 %place
  %h.at = getelementptr inbounds float, ptr %h, i64 %k
  %a = load float, ptr %x.at
  %b = load float, ptr %h.at
  %p = fmul float %a, %b
  %t = fadd float %s, %p
  %k.next = add nuw nsw i64 %k, 1
  %summed = icmp eq i64 %k.next, %taps
  br i1 %summed, label %store, label %inner
store:
  %y.at = getelementptr inbounds float, ptr %y, i64 %i
  store float %t, ptr %y.at
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %outer
exit:
  ret void
}`;
    const { gain, elements, caveats } = mainLoop(filter);
    expect(elements).toBe(32);
    expect(gain).toBeLessThan(16);
    expect(caveats).toEqual([expect.stringMatching(/runs of 32 trips.*up to 32 times/)]);
    const long = mainLoop(filter.replace(/, %taps$/m, ', 1024'));
    expect(long.gain).toBeGreaterThan(24);
    expect(long.caveats).toEqual([]);
  });

  it('leaves a rare call off the hot path', () => {
    const roots = `declare float @sqrtf(float)\n${loop('float', '%t = call float @sqrtf(float %x)')}`;
    const { assembly, caveats } = mainLoop(roots, { passes: [] });
    expect(assembly).toMatch(/sqrtss/);
    expect(assembly).not.toMatch(/call/);
    expect(caveats).toEqual([expect.stringMatching(/branches/)]);
  });

  it('counts the lanes of a scalable vector on that CPU, and the copies of an unrolled loop', () => {
    expect(mainLoop(freeSum, { target: 'aarch64-sve' }).elements).toBe(8);
    const sum = loop('i32', '%t = add i32 %s, %x');
    expect(mainLoop(sum, { passes: ['runtime-unroll'] }).elements).toBe(4);
  });

  it('does not take one part of a distributed loop for the remainder of another', () => {
    const body = `%t = fadd float %s, %x
      %to = getelementptr inbounds float, ptr %b, i64 %i
      %y = load float, ptr %to
      %z = fmul float %y, %k
      store float %z, ptr %to`;
    const main = cycles(loop('float', body), { target }).loops.filter(({ remainder }) => !remainder);
    expect(main.map(({ elements }) => elements).sort()).toEqual([1, 32]);
    expect(main.find(({ gain }) => gain).gain).toBeLessThan(12);
  });

  it('follows a chain through memory', () => {
    const body = '%old = load i32, ptr %b\n%t = mul i32 %old, %x\nstore i32 %t, ptr %b';
    expect(mainLoop(loop('i32', body, ''), { passes: [] }).cycles).toBeGreaterThan(7);
  });

  it('finds no chain through the data of a store that steps its base', () => {
    const source = loop('i32', '%t = add i32 %x, %k\nstore i32 %t, ptr %at');
    const options = { target: 'aarch64-neon', options: { 'vectorize.unroll': 1 } };
    expect(mainLoop(source, options).bound).not.toContain('chain');
  });

  const keepsNonZero = (type) => `
define void @f(ptr noalias %a, ptr noalias %d, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds ${type}, ptr %a, i64 %i
  %x = load ${type}, ptr %from
  %isZero = icmp eq ${type} %x, 0
  br i1 %isZero, label %latch, label %keep
keep:
  %to = getelementptr inbounds ${type}, ptr %d, i64 %i
  store ${type} %x, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}`;

  it('goes once through a loop that code generation put inside another', () => {
    expect(mainLoop(keepsNonZero('i8')).elements).toBeGreaterThanOrEqual(32);
  });

  it('takes a masked tail for a remainder', () => {
    const { loops } = cycles(keepsNonZero('i32'), { target: 'x86_64-avx512' });
    expect(loops.filter(({ remainder }) => !remainder)).toHaveLength(1);
  });

  it('says that it leaves out a callee', () => {
    expect(mainLoop(loop('i32', '%t = call i32 @g(i32 %x)')).caveats).toEqual([expect.stringContaining('calls')]);
  });

  it('refuses a CPU that does not run the target', () => {
    expect(() => cycles(hash, { target: 'aarch64-sve', cpu: 'neoverse-n1' })).toThrow('choose from neoverse-v1');
  });
});

it.runIf(spawnSync('llvm-mca-22', ['--version']).status === 0).each([
  ['x86_64-sse4', 'icelake-server'],
  ['aarch64-neon', 'neoverse-n1'],
  ['aarch64-sve', 'neoverse-v1'],
  ['ppc64le-pwr9', 'pwr9'],
])('llvm-mca reads the hot paths of %s, and agrees on %s', (target, cpu) => {
  const loops = [orderedSum, freeSum, quotients].map((source) => mainLoop(source, { target, cpu }));
  const assemblies = loops.map(({ assembly }) => assembly);
  const theirs = mcaCycles(listedTarget(target).triple, cpu, assemblies);
  for (const [index, { cycles }] of loops.entries()) expect(Math.abs(cycles / theirs[index] - 1)).toBeLessThan(0.2);
});
