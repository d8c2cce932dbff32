/** Runs functions before and after expansion under `lli`, on the same inputs, and lists those that differ. */
import fc from 'fast-check';
import { readAndVerify, verifyFunction } from '../../src/compiler/analysis/verifier';
import { expandForTarget } from '../../src/compiler/codegen/expand';
import { cloneFunction } from '../../src/compiler/ir/clone';
import { printModule } from '../../src/compiler/ir/printer';
import { quoteBytes } from '../../src/compiler/ir/syntax';
import { runTool } from '../support/toolchain';

/** A target with no rules, so that everything that can be expanded is. */
export const bareTarget = {
  name: 'bare',
  title: 'bare',
  triples: /^bare/,
  wordBits: 64,
  pointerBits: 64,
  vectorBits: 128,
  masks: 'lanes',
  abi: { vaListBytes: 24 },
  syntax: {},
  rules: () => [],
};

export function expandModule(text, target = bareTarget, wanted = (_name) => true) {
  const { module, diagnostics } = readAndVerify(text);
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new Error(`${error.message}\n${text.split('\n')[error.line - 1]}`);
  const expanded = new Map();
  for (const original of module.definitions().filter(({ name }) => wanted(name))) {
    const fn = cloneFunction(original);
    expandForTarget(fn, target);
    const [problem] = verifyFunction(fn);
    if (problem) throw new Error(`${fn.name}: ${problem.message}\n${text.split('\n')[problem.line - 1]}`);
    expanded.set(fn.name, fn);
  }
  return printModule(module, expanded);
}

const SLOT = 64;
const ROUNDS = 3000;

function pattern(bits) {
  const top = 1n << BigInt(bits - 1);
  const small = fc.bigInt(-3n, 3n);
  const powers = fc.tuple(fc.nat(bits - 1), fc.nat(bits - 1), small);
  const floatEdges = [5n, 8n, 11n].map((exponent) => (top - 1n) ^ ((top - 1n) >> exponent));
  return fc.oneof(
    fc.bigInt(0n, 2n * top - 1n),
    fc.tuple(fc.bigInt(0n, 2n * top - 1n), fc.nat(bits)).map(([value, shift]) => value >> BigInt(shift)),
    fc.bigInt(-20n, 130n),
    powers.map(([high, low, offset]) => ((1n << BigInt(high)) | (1n << BigInt(low))) + offset),
    fc.tuple(fc.constantFrom(0n, ...floatEdges), fc.constantFrom(0n, top), small).map(([a, b, c]) => a + b + c),
    // Floats of moderate size, with short significands, so that ties come up.
    fc
      .tuple(fc.bigInt(-(1n << 20n), 1n << 20n), fc.constantFrom(0n, top), fc.constantFrom(0n, 0n, 1n, -1n))
      .map(([near, sign, nudge]) => (top >> 1n) + ((near << BigInt(bits)) >> 25n) + sign + nudge),
  );
}

/** Three slots for each round, filled with lanes of the given width. */
function inputs(bits) {
  const bytes = new Uint8Array(3 * SLOT * ROUNDS);
  const pool = fc.sample(pattern(bits), { seed: bits, numRuns: 4001, unbiased: true });
  const picks = fc.sample(fc.nat(pool.length - 1), { seed: 1, numRuns: 20011, unbiased: true });
  const encoded = pool.map((value) =>
    Array.from({ length: bits / 8 }, (_, at) => Number((value >> BigInt(8 * at)) & 255n)),
  );
  for (let lane = 0; lane < (8 * bytes.length) / bits; lane++)
    bytes.set(encoded[picks[lane % picks.length]], (lane * bits) / 8);
  return `@in${bits} = constant [${bytes.length} x i8] c${quoteBytes(bytes)}, align 64`;
}

const FLOAT_BITS = { half: 16, bfloat: 16, float: 32, double: 64 };

function laneBits(type) {
  const lane = /(\w+)>?$/.exec(type)[1];
  return Math.min(256, Math.max(8, 2 ** Math.ceil(Math.log2(FLOAT_BITS[lane] ?? Number(lane.slice(1))))));
}

function wrapper(name, [input, result, body]) {
  const mask = result.replace(/\w+(?=>?$)/, 'i1');
  const stored = /(half|float|double)>?$/.test(result)
    ? `%isNaN = fcmp uno ${result} %r, %r\n%kept = select ${mask} %isNaN, ${result} zeroinitializer, ${result} %r
       store ${result} %kept, ptr %out, align 1
       %flag = getelementptr i8, ptr %out, i64 192\nstore ${mask} %isNaN, ptr %flag`
    : `store ${result} %r, ptr %out, align 1`;
  const loads = ['a', 'b', 'c'].map(
    (each, index) =>
      `%p${each} = getelementptr i8, ptr %in, i64 ${SLOT * index}\n%${each} = load ${input}, ptr %p${each}`,
  );
  return `define void @${name}(ptr %in, ptr %out) {\nentry:\n${loads.join('\n')}\n${body}\n${stored}\nret void\n}`;
}

const driver = `
@format = constant [7 x i8] c"%d %d\\0A\\00"
declare i32 @printf(ptr, ...)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
define void @compare(i32 %case, ptr %before, ptr %after, ptr %inputs) {
entry:
  %wanted = alloca [256 x i8], align 64
  %got = alloca [256 x i8], align 64
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %same ]
  %in = getelementptr [${3 * SLOT} x i8], ptr %inputs, i32 %round
  call ptr @memset(ptr %wanted, i32 85, i64 256)
  call ptr @memset(ptr %got, i32 85, i64 256)
  call void %before(ptr %in, ptr %wanted)
  call void %after(ptr %in, ptr %got)
  %order = call i32 @memcmp(ptr %wanted, ptr %got, i64 256)
  %differs = icmp ne i32 %order, 0
  br i1 %differs, label %report, label %same
same:
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, ${ROUNDS - 2}
  br i1 %more, label %loop, label %done
report:
  call i32 (ptr, ...) @printf(ptr @format, i32 %case, i32 %round)
  br label %done
done:
  ret void
}`;

/**
 * A case is [input type, result type, body]. The body computes `%r` from `%a`, `%b` and `%c`, which are loaded from
 * `%pa`, `%pb` and `%pc`, and may write to `%out` from byte 64 on. A fourth item is a body to compare with instead.
 */
export function differingCases(cases) {
  const functions = cases.flatMap(([input, result, body, reference = body], index) => [
    wrapper(`before${index}`, [input, result, reference]),
    wrapper(`after${index}`, [input, result, body]),
  ]);
  const calls = cases.map(
    ([input], index) =>
      `call void @compare(i32 ${index}, ptr @before${index}, ptr @after${index}, ptr @in${laneBits(input)})`,
  );
  const data = [...new Set(cases.map(([input]) => laneBits(input)))].map(inputs);
  const main = `define i32 @main() {\n${calls.join('\n')}\nret i32 0\n}`;
  const program = expandModule([...data, driver, ...functions, main].join('\n'), bareTarget, (name) =>
    name.startsWith('after'),
  );
  const report = runTool('lli-22', ['-O0', '-fast-isel=false'], program).toString();
  return (
    report.match(/.+/g)?.map((line) => `${cases[Number.parseInt(line, 10)].slice(0, 3).join(' | ')} (${line})`) ?? []
  );
}
