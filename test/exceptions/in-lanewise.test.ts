// What Lanewise itself says of exceptions, with no other tool.
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { checkFunction } from '../../src/compiler/pipeline/check';
import { runProgram } from '../../src/compiler/pipeline/run';
import { load, targetNames } from '../exec/support';

const guarded = (argument, parameters = '') => `
declare i32 @__gxx_personality_v0(...)
declare void @__cxa_rethrow() noreturn
define <4 x i32> @spread(i32 %x) {
  %isBad = icmp eq i32 %x, 0
  br i1 %isBad, label %bad, label %good
bad:
  call void @__cxa_rethrow()
  unreachable
good:
  %v = insertelement <4 x i32> splat (i32 1), i32 %x, i64 2
  ret <4 x i32> %v
}
define i32 @main(${parameters}) personality ptr @__gxx_personality_v0 {
  %v = invoke <4 x i32> @spread(i32 ${argument}) to label %done unwind label %pad
done:
  %lane = extractelement <4 x i32> %v, i64 2
  ret i32 %lane
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 -1
}`;

const unwinding = targetNames.filter((name) => name !== 'wasm32-simd');
const THROWS = 'throws an exception, which Lanewise cannot run';

test.each([undefined, ...unwinding])('an invoke runs until something throws, on %s', (target) => {
  const run = (argument) => {
    const { module, plan } = load(guarded(argument), { passes: [], target });
    return runProgram(module, () => plan, { form: target ? 'asm' : 'ir' });
  };
  expect(run(5).result).toBe('5');
  expect(run(0).error.message).toContain(THROWS);
});

test.each(targetNames)('the check on %s uses the inputs that do not throw, or says that there are none', (target) => {
  const check = (source) => {
    const { fn, plan } = load(source, { target });
    return checkFunction(fn, plan);
  };
  const verdicts = check(guarded('%x', 'i32 %x')).stages.map(({ verdict }) => verdict);
  expect(verdicts).toContain('same');
  expect(verdicts).not.toContain('differs');
  expect(JSON.stringify(check(guarded(0)))).toContain(THROWS);
});

test.each([
  ['ret i32 -1', '%l = extractelement <4 x i32> %v, i64 0\nret i32 %l', '%v has no value here if its invoke unwinds.'],
  [
    'ret i32 %lane',
    'br label %pad',
    'Only the unwind edge of an invoke may lead to a landingpad, but %done goes here.',
  ],
  [
    '%e = landingpad { ptr, i32 } catch ptr null',
    '',
    'This invoke unwinds to %pad, which does not start with a landingpad.',
  ],
  ['personality ptr @__gxx_personality_v0', '', 'A function with a landingpad must name a personality.'],
  ['catch ptr null', 'filter ptr null', "A 'filter' clause takes an array."],
  ['catch ptr null', '', "A landingpad needs 'cleanup', or a 'catch' or 'filter' clause."],
  ['landingpad { ptr, i32 }', 'landingpad double', 'Exception handling gives a pointer and an integer, not double.'],
  [/_v0/g, '_sj0', 'Exception handling with the personality @__gxx_personality_sj0 is not supported.'],
])('replacing %s by "%s" is an error', (old, replacement, message) => {
  const { diagnostics } = compile(guarded(1).replace(old, replacement), { passes: [] });
  expect(diagnostics.filter(({ severity }) => severity === 'error').map((error) => error.message)).toEqual([message]);
});

test.each([
  ['x86_64-avx2', '!"cf-protection-branch"', 'endbr64'],
  ['aarch64-neon', '!"branch-target-enforcement"', 'bti'],
])('the unwinder may jump to a landing pad on %s, where branches are tracked', (target, flag, marker) => {
  const source = guarded(1).replace('@main()', '@main() "branch-target-enforcement"');
  const { text } = compile(`${source}\n!llvm.module.flags = !{!0}\n!0 = !{i32 8, ${flag}, i32 1}`, {
    target,
    passes: [],
  });
  expect(text).toMatch(new RegExp(`%pad\\n\\s+${marker}`));
});
