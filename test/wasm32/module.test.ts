import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compile } from '../../src';
import { readAndVerify } from '../../src/compiler/analysis/verifier/index';
import { targets } from '../../src/compiler/targets/wasm32';
import { assembleWasm } from '../../src/compiler/targets/wasm32/binary';
import { scenarioOf } from '../../src/measure/scenario';
import { measure } from '../../src/measure/time';

const TRIPLE = 'target triple = "wasm32-unknown-unknown"\n';

function assemblyOf(source, settings = {}) {
  const { text, target, diagnostics } = compile(TRIPLE + source, settings);
  expect([target, diagnostics.filter(({ severity }) => severity === 'error')]).toEqual(['wasm32-simd', []]);
  return text;
}

const exportsOf = (source, env = {}) =>
  new WebAssembly.Instance(new WebAssembly.Module(assembleWasm(assemblyOf(source, { passes: [] }))), { env }).exports;

test('a module has its data, its table, its constructors and its imports', () => {
  const { run } = exportsOf(
    `
@"odd name" = internal global [2 x i32] [i32 5, i32 7]
@text = private constant [4 x i8] c"a\\22#\\00"
@table = internal constant { ptr, ptr } { ptr @twice, ptr getelementptr (i8, ptr @"odd name", i32 4) }
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
declare i32 @outside(i32)
define internal void @start() {
  store i32 100, ptr @"odd name"
  ret void
}
define internal i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}
define i32 @run() {
  %f = load volatile ptr, ptr @table
  %p = load volatile ptr, ptr getelementptr (i8, ptr @table, i32 4)
  %seven = load i32, ptr %p
  %fourteen = call i32 %f(i32 %seven)
  %hundred = load i32, ptr @"odd name"
  %hash = load volatile i8, ptr getelementptr (i8, ptr @text, i32 2)
  %wide = zext i8 %hash to i32
  %some = add i32 %fourteen, %hundred
  %all = add i32 %some, %wide
  %r = call i32 @outside(i32 %all)
  ret i32 %r
}`,
    { outside: (x) => -x },
  );
  expect(run()).toBe(-149);
});

test('a loop with two ways in, and a table that jumps back, become structured', () => {
  const { walk } = exportsOf(`
define i32 @walk(i32 %n) {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %a, label %b
a:
  %x = phi i32 [ %n, %entry ], [ %y1, %b ], [ %y1, %b ]
  %x1 = add i32 %x, 3
  br label %b
b:
  %y = phi i32 [ %n, %entry ], [ %x1, %a ], [ %y1, %b ], [ %y1, %b ], [ %y1, %b ]
  %y1 = add i32 %y, 8
  %key = urem i32 %y1, 7
  switch i32 %key, label %done [ i32 1, label %a  i32 2, label %b  i32 3, label %a  i32 4, label %b  i32 5, label %b ]
done:
  ret i32 %y1
}`);
  const expected = (n) => {
    let y = n + 8 + (n % 2) * 3;
    while (y % 7 >= 1 && y % 7 <= 5) y += y % 7 === 1 || y % 7 === 3 ? 11 : 8;
    return y;
  };
  for (let n = 0; n < 30; n++) expect(walk(n)).toBe(expected(n));
});

describe('measuring', () => {
  const scale = (by) => `
define void @scale(ptr noalias %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %p
  %y = mul i32 %x, ${by}
  store i32 %y, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`;
  const scenario = () => scenarioOf(readAndVerify(TRIPLE + scale(3)).module.definitions()[0], targets[0]);
  const build = (title, by, settings) => ({ title, assembly: assemblyOf(scale(by), settings) });

  test('gives a time for each build at each count', async () => {
    const { points, problem } = await measure([build('vector', 3), build('scalar', 3, { passes: [] })], scenario());
    expect(problem).toBeUndefined();
    expect(points.slice(0, 3).map(({ count, times }) => [count, times.length])).toEqual([
      [16, 2],
      [64, 2],
      [256, 2],
    ]);
    for (const { low, median, high } of points[0].times) expect(low > 0 && low <= median && median <= high).toBe(true);
  });

  test('gives no time of zero on a clock that only moves in jumps', async () => {
    let readings = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => 5 * Math.floor(readings++ / 7));
    onTestFinished(() => clock.mockRestore());
    const { points, cyclesPerNanosecond } = await measure([build('vector', 3)], scenario());
    expect(Math.min(...points.map(({ times }) => times[0].low))).toBeGreaterThan(0);
    expect(cyclesPerNanosecond).toBeLessThan(Number.POSITIVE_INFINITY);
  });

  test('times nothing whose results differ', async () => {
    const { points, problem } = await measure([build('three', 3), build('five', 5)], scenario());
    expect([points, problem]).toEqual([[], expect.stringContaining('“three” and “five” differ in %a')]);
  });
});
