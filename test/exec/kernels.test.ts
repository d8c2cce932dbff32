/** The conformance kernels, as our machine code, leave the same bytes in the simulator as on the real or emulated machine. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { Image } from '../../src/compiler/exec/image';
import { generateInputs } from '../../src/compiler/exec/inputs/generate';
import { parseLane, parseScalarType } from '../../src/compiler/exec/lane-text';
import { elementOf, isAggregate } from '../../src/compiler/ir/types';
import { runProgram } from '../../src/compiler/pipeline/run';
import { irProgram } from '../../src/compiler/pipeline/runnable';
import { canRun, hasTools, machines, runAssembly, runTool } from '../support/toolchain';
import { load, targetNames } from './support';

const digest = `
define i64 @digest(i64 %seed, ptr %bytes, i64 %size) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %mix ]
  %sum = phi i64 [ %seed, %entry ], [ %mixed, %mix ]
  %more = icmp ult i64 %i, %size
  br i1 %more, label %mix, label %done
mix:
  %at = getelementptr i8, ptr %bytes, i64 %i
  %byte = load volatile i8, ptr %at
  %wide = zext i8 %byte to i64
  %scaled = mul i64 %sum, 1099511628211
  %mixed = xor i64 %scaled, %wide
  %next = add i64 %i, 1
  br label %test
done:
  ret i64 %sum
}`;

const bitsOf = (type, text) => `i${type.bits} ${BigInt.asIntN(type.bits, parseLane(type, type.bits, text))}`;

/** Adds IR that calls `fn` on `inputs` and folds its buffers and result into the digest. */
function addCall({ globals, body, layout }, fn, inputs) {
  const symbol = (name) => `@"${fn.name}.${name}"`;
  const spans = inputs.buffers.map(({ name, type, lanes }) => {
    const scalar = parseScalarType(type);
    const data = lanes.map((lane) => bitsOf(scalar, lane)).join(', ');
    globals.push(`${symbol(name)} = global [${lanes.length} x i${scalar.bits}] [${data}], align 64`);
    return [symbol(name), (lanes.length * scalar.bits) / 8];
  });
  const args = fn.args.map(({ type, attributes }, index) => {
    const { lanes } = inputs.args[index];
    const head = [type.text, ...attributes.map(({ text }) => text)].join(' ');
    const [, buffer, offset = 0] = /^&(.+?)(\+\d+)?$/.exec(lanes[0]) ?? [];
    if (buffer) return `${head} getelementptr (i8, ptr ${symbol(buffer)}, i64 ${Number(offset)})`;
    const element = elementOf(type);
    const bits = lanes.map((lane) => bitsOf(element, lane)).join(', ');
    return `${head} bitcast (${type.kind === 'vector' ? `<${lanes.length} x i${element.bits}> <${bits}>` : bits} to ${type.text})`;
  });
  const { result } = fn.signature;
  const call = `call ${result.text} @${fn.name}(${args.join(', ')})`;
  if (result.kind === 'void') body.push(call);
  else {
    body.push(`%${fn.name} = ${call}`, `store ${result.text} %${fn.name}, ptr @result`);
    spans.push(['@result', layout.storeSize(result)]);
  }
  for (const [name, size] of spans) {
    const sum = `%sum${body.length}`;
    body.push(
      `${sum}.old = load i64, ptr @sum`,
      `${sum} = call i64 @digest(i64 ${sum}.old, ptr ${name}, i64 ${size})`,
      `store i64 ${sum}, ptr @sum`,
    );
  }
}

/** Leaves out the kernels that need the conformance runtime, or values that the driver above cannot spell. */
function withDriver(source, target) {
  const { module, plan } = load(source, { target });
  const program = irProgram(new Image(module, 1), plan.target, true);
  const driver = {
    globals: ['@sum = global i64 0', '@result = global [512 x i8] zeroinitializer, align 512'],
    body: [],
    layout: module.layout,
  };
  const isExternal = (value) => value.name?.startsWith('ext_') || /^sqrtf?$/.test(value.name ?? '');
  const called = module.definitions().filter((fn) => {
    const types = [fn.signature.result, ...fn.signature.parameters];
    if (fn.linkage.kind !== 'external' || types.some(isAggregate) || fn.signature.result.kind === 'pointer')
      return false;
    if (fn.instructions().some(({ operands }) => operands.some(isExternal))) return false;
    const { inputs, stop } = generateInputs(program, fn, { count: 37, style: 'ordered', seed: 0 });
    if (stop.kind !== 'returned' || inputs.buffers.some(({ type }) => type === 'ptr')) return false;
    addCall(driver, fn, inputs);
    return true;
  });
  const all = `define i64 @all() {\n${driver.body.join('\n')}\n%sum = load i64, ptr @sum\nret i64 %sum\n}`;
  // The kernels that are left out still name the runtime, and the linker drops nothing from one section.
  const weakened = source
    .replace(/^declare (?=.*@(ext_|sqrt))/gm, 'declare extern_weak ')
    .replace('@ext_table = external', '@ext_table = extern_weak');
  return { text: [weakened, ...driver.globals, digest, all].join('\n'), count: called.length };
}

const directory = 'test/conformance/kernels';
const files = hasTools('clang-22') ? readdirSync(directory).filter((name) => name.endsWith('.c')) : [];
/** `KERNELS=all` runs every file on every target; by default the targets take turns. */
const cases = files.flatMap((file, index) =>
  (process.env.KERNELS === 'all' ? targetNames : [targetNames[index % targetNames.length]]).map((target) => [
    file,
    target,
  ]),
);

const runnable = cases.filter(([, target]) => canRun(target));
if (runnable.length === 0) test.skip('needs the conformance kernels, LLVM and qemu');

test.each(runnable)(
  '%s on %s',
  (file, target) => {
    const flags = [
      '-O2',
      '-fno-vectorize',
      '-fno-slp-vectorize',
      '-ffp-contract=off',
      '-w',
      '-S',
      '-emit-llvm',
      '-o',
      '-',
    ];
    const source = runTool('clang-22', [
      `--target=${machines[target].triple}`,
      ...flags,
      `-I${join(directory, '../include')}`,
      join(directory, file),
    ]);
    const { text, count } = withDriver(String(source), target);
    expect(count).toBeGreaterThan(2);

    const settings = { target, disable: ['inline'] };
    const { module, plan } = load(text, settings);
    const { result, error } = runProgram(module, () => plan, { form: 'asm', entry: 'all', vscale: 2 });
    expect(error).toBeUndefined();
    const main = `define i32 @main() {\n%sum = call i64 @all()\n%differs = icmp ne i64 %sum, ${result}\n%status = zext i1 %differs to i32\nret i32 %status\n}`;
    expect(runAssembly(target, compile(`${text}\n${main}`, settings).text)).toBe(0);
  },
  120_000,
);
