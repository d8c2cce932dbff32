/** Runs generated calls from our code into LLVM's and back. A call that LLVM gets wrong with itself judges nothing. */
import { compile } from '../../src';
import { Random } from '../support/random';
import { assemble, compileC, compileWithLlvm, dataLayoutOf, withProgram } from '../support/toolchain';
import { CallProgram, describeSignature, SEEN_BYTES } from './programs';
import { randomSignature, wordOf } from './signatures';

const directions = [
  ['llvm', 'llvm'],
  ['ours', 'llvm'],
  ['llvm', 'ours'],
];
const readers = ['int', 'long', 'double', 'long_double', 'wide', 'words', 'two_floats', 'pair', 'floats', 'large'];
const library = (target) => `${dataLayoutOf(target)}
declare ptr @memcpy(ptr, ptr, ${wordOf(target)})
declare hidden void @spoil()
${readers.map((reader) => `declare void @take_${reader}(ptr, ptr)`).join('\n')}
`;

const bytesText = (bytes) => `[${bytes.length} x i8] c"${Buffer.from(bytes).toString('hex').replace(/../g, '\\$&')}"`;
const entryOf = ({ name }, [from, to]) => `${name}.${from}.calls.${to}`;

function moduleOf(target, side, programs) {
  const other = side === 'ours' ? 'llvm' : 'ours';
  const parts = programs.flatMap((program) => [
    side === 'ours'
      ? `@${program.name}.given = external hidden global i8, align 32\n`
      : `@${program.name}.given = hidden global ${bytesText(program.given)}, align 32\n`,
    program.declaration(`${program.name}.${other}`),
    program.callee(`${program.name}.${side}`, side === 'ours').replace(' {\n', ' noinline {\n'),
    ...directions
      .filter(([from]) => from === side)
      .map((way) => program.caller(entryOf(program, way), `${program.name}.${way[1]}`)),
  ]);
  return `${library(target)}@seen = external hidden global i8, align 32\n${parts.join('')}`;
}

/** It reads the number of the first call to make, and writes what each one leaves in `seen`. */
function driverOf(runs) {
  const table = runs.map(({ entry, program }) => `{ ptr, i64 } { ptr @${entry}, i64 ${program.given.length} }`);
  return `@seen = hidden global [${SEEN_BYTES} x i8] zeroinitializer, align 32
    @runs = constant [${runs.length} x { ptr, i64 }] [${table.join(', ')}]
    @next = global i64 0
    ${runs.map(({ entry }) => `declare void @${entry}()`).join('\n')}
    declare i64 @read(i64, ptr, i64)
    declare i64 @write(i64, ptr, i64)
    declare ptr @memset(ptr, i64, i64)
    declare void @limit_processor_time(i64)
    define i32 @main() {
      call void @limit_processor_time(i64 5)
      call i64 @read(i64 0, ptr @next, i64 4)
      br label %loop
    loop:
      %index = load i64, ptr @next
      %row = getelementptr { ptr, i64 }, ptr @runs, i64 %index
      %run = load { ptr, i64 }, ptr %row
      %entry = extractvalue { ptr, i64 } %run, 0
      %bytes = extractvalue { ptr, i64 } %run, 1
      call ptr @memset(ptr @seen, i64 0, i64 %bytes)
      call void %entry()
      call i64 @write(i64 1, ptr @seen, i64 %bytes)
      %later = add i64 %index, 1
      store i64 %later, ptr @next
      %more = icmp ult i64 %later, ${runs.length}
      br i1 %more, label %loop, label %done
    done:
      ret i32 0
    }`;
}

/** For each run, what went wrong, if anything. A crash ends only its own run. */
function faultsOf(runs, launch) {
  const faults = [];
  while (faults.length < runs.length) {
    const { stdout, status } = launch(Buffer.from(Uint32Array.of(faults.length).buffer));
    let start = 0;
    for (const { program } of runs.slice(faults.length)) {
      if (start + program.wanted.length > stdout.length) {
        faults.push(`it ends with ${status}`);
        break;
      }
      const wrong = program.wanted.findIndex((byte, index) => stdout[start + index] !== byte);
      faults.push(wrong < 0 ? undefined : `${program.labels[wrong]} is wrong`);
      start += program.wanted.length;
    }
  }
  return faults;
}

/** Leaves out the programs on which `llc` itself stops. It names the function, or else the batch is halved. */
function compiledByLlvm(target, programs) {
  if (programs.length === 0) return [];
  try {
    return [{ programs, object: compileWithLlvm(target, moduleOf(target, 'llvm', programs), '-O1') }];
  } catch (error) {
    if (/<stdin>:\d+:\d+: error/.test(error.message)) throw error;
    const blamed = /on function '@(\w+)/.exec(error.message)?.[1];
    if (blamed)
      return compiledByLlvm(
        target,
        programs.filter(({ name }) => name !== blamed),
      );
    const half = programs.length >> 1;
    return half === 0
      ? []
      : [programs.slice(0, half), programs.slice(half)].flatMap((some) => compiledByLlvm(target, some));
  }
}

export function programFor(target, seed) {
  const random = new Random(seed);
  let signature = randomSignature(random, target);
  // LLVM cannot pass a `bfloat` on POWER. On RISC-V and the 32-bit machines it converts 16-bit floats by library calls.
  const unpassable = target.startsWith('ppc')
    ? /bfloat/
    : /^(riscv|wasm|i686|armv7)/.test(target)
      ? /bfloat|half/
      : undefined;
  while (unpassable?.test(describeSignature(signature))) signature = randomSignature(random, target);
  return new CallProgram(random, signature, `s${seed}`, wordOf(target));
}

export function sweep(target, all) {
  const batches = compiledByLlvm(
    target,
    all.filter(({ given }) => given.length <= SEEN_BYTES),
  );
  const programs = batches.flatMap((batch) => batch.programs);
  const { text, diagnostics } = compile(moduleOf(target, 'ours', programs), { target, disable: ['inline'] });
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const stubs = errors.map((error) => `define void @${error.function}() {\nret void\n}\n`).join('');
  const runs = programs.flatMap((program) => directions.map((way) => ({ program, way, entry: entryOf(program, way) })));
  const objects = [
    ...batches.map(({ object }) => object),
    assemble(target, text),
    compileWithLlvm(
      target,
      driverOf(runs)
        .replaceAll('i64', wordOf(target))
        .replace(/declare void @(\S+)\(\)/g, (line, name) => (stubs.includes(`@${name}(`) ? '' : line)) + stubs,
    ),
    compileC(target, new URL('helpers.c', import.meta.url)),
  ];
  const faults = withProgram(target, objects, [], ([launch]) => faultsOf(runs, launch));

  const outcome = { judged: 0, failures: [] };
  programs.forEach((program, index) => {
    const [control, calling, called] = faults.slice(3 * index, 3 * index + 3);
    const refusal = errors.find((error) => error.function?.startsWith(`${program.name}.`))?.message;
    // These refusals are documented.
    if (
      control ||
      /scalable vectors or 4 predicates|only for internal functions|parameters are not supported on WebAssembly/.test(
        refusal,
      )
    )
      return;
    outcome.judged++;
    const fault = refusal ?? (calling ? `we call: ${calling}` : called && `LLVM calls: ${called}`);
    if (fault) outcome.failures.push(`${program.name}: ${fault}: ${describeSignature(program.signature)}`);
  });
  return outcome;
}
