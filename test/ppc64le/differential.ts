/** Runs each function of some modules under qemu, compiled in several ways, on the same random data. */
import { readModule } from '../../src/compiler/ir/reader';
import { assemble, compileWithLlvm, linkAndRun } from '../support/toolchain';
import { assemblyOf } from './support';

const WORDS = 4200;
const BUFFER_BYTES = 1024;

/** Each word is an ordinary float, and each pair an ordinary double, so that no NaN blurs a difference. */
const data = Array.from({ length: WORDS }, (_, index) => {
  const noise = Math.imul(index + 1, 0x9e3779b1) ^ Math.imul(index, index * 40503);
  return `i32 ${(noise & 0x81ffffff) | 0x3e000000}`;
});

const prelude = `
@data = constant [${WORDS} x i32] [${data.join(', ')}], align 16
@work = global [${WORDS} x i32] zeroinitializer, align 16
declare ptr @memcpy(ptr, ptr, i64)
define i64 @hash(i64 %seed, ptr %bytes, i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %h = phi i64 [ %seed, %entry ], [ %mixed, %loop ]
  %p = getelementptr i8, ptr %bytes, i64 %i
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i64
  %sum = xor i64 %h, %wide
  %mixed = mul i64 %sum, 1099511628211
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %mixed
}
`;

function argumentFor({ type }, index) {
  if (type.kind === 'pointer') return `ptr getelementptr (i8, ptr @work, i64 ${(index + 1) * BUFFER_BYTES})`;
  if (type.kind === 'vector')
    return `${type.text} bitcast (<4 x i32> <${data.slice(index, index + 4).join(', ')}> to ${type.text})`;
  return type.kind === 'int' ? `${type.text} signext 37` : `${type.text} 1.5`;
}

/** A function that fills the buffers and variables, calls `fn`, and gives a hash of them and the result. */
function trialOf(fn, prefix, variables) {
  const areas = [{ name: 'work', bytes: (fn.args.length + 1) * BUFFER_BYTES }, ...variables];
  const result = fn.signature.result.text;
  const call = `call ${result} @${prefix}${fn.name}(${fn.args.map(argumentFor).join(', ')})`;
  return [
    `define i64 @trial.${prefix}${fn.name}() {`,
    ...areas.map(({ name, bytes }) => `  call ptr @memcpy(ptr @${name}, ptr @data, i64 ${bytes})`),
    result === 'void' ? `  ${call}` : `  %result = ${call}\n  store ${result} %result, ptr @work`,
    '  %h0 = add i64 0, 0',
    ...areas.map(
      ({ name, bytes }, index) => `  %h${index + 1} = call i64 @hash(i64 %h${index}, ptr @${name}, i64 ${bytes})`,
    ),
    `  ret i64 %h${areas.length}\n}`,
  ].join('\n');
}

/** What the driver needs to call one copy of a module. `isLlvms` says that the copy is in the driver itself. */
function driverFor(module, prefix, isLlvms) {
  const lines = [];
  const variables = [];
  for (const global of module.globals.values()) {
    const name = prefix + global.name;
    if (global.kind === 'variable' && !global.isConstant) {
      const bytes = module.layout.allocSize(global.valueType);
      variables.push({ name, bytes });
      if (!isLlvms)
        lines.push(
          `@${name} = ${global.initializer ? `external global i8` : `global [${bytes} x i8] zeroinitializer, align 16`}`,
        );
    } else if (global.kind === 'function' && !isLlvms && !global.name.startsWith('llvm.')) {
      lines.push(global.isDeclaration ? `define void @${name}() {\n  ret void\n}` : `declare void @${name}()`);
    }
  }
  return lines.concat(module.definitions().map((fn) => trialOf(fn, prefix, variables)));
}

/** `ways` are our settings, or `llvm`. Gives the name of a function on which they disagree, if there is one. */
export function firstDisagreement(target, sources, ways) {
  const assembly = [];
  const driver = [prelude];
  const checks = [];
  sources.forEach((source, file) => {
    const { module } = readModule(source);
    const prefixes = ways.map((way, index) => {
      const prefix = `f${file}w${index}.`;
      const renamed = source.replace(/@(?!llvm\.)(?=[\w.$])/g, `@${prefix}`);
      if (way === 'llvm') driver.push(renamed);
      else assembly.push(assemblyOf(renamed, { ...way, target }).replaceAll('.L', `.L${prefix}`));
      driver.push(driverFor(module, prefix, way === 'llvm').join('\n'));
      return prefix;
    });
    for (const { name } of module.definitions())
      checks.push({ name, trials: prefixes.map((prefix) => `@trial.${prefix}${name}`) });
  });
  if (checks.length > 255) throw new RangeError('An exit status cannot name so many functions');

  const blocks = checks.flatMap(({ trials }, check) => [
    `check${check}:`,
    ...trials.map((trial, way) => `  %h${check}.${way} = call i64 ${trial}()`),
    `  %same${check}.0 = or i1 true, true`,
    ...trials.flatMap((_, way) => [
      `  %equal${check}.${way} = icmp eq i64 %h${check}.0, %h${check}.${way}`,
      `  %same${check}.${way + 1} = and i1 %same${check}.${way}, %equal${check}.${way}`,
    ]),
    `  br i1 %same${check}.${trials.length}, label %check${check + 1}, label %differs${check}`,
    `differs${check}:\n  ret i32 ${check + 1}`,
  ]);
  driver.push(`define i32 @main() {\n${blocks.join('\n')}\ncheck${checks.length}:\n  ret i32 0\n}`);
  const { status } = linkAndRun(target, [
    assemble(target, assembly.join('\n')),
    compileWithLlvm(target, driver.join('\n')),
  ]);
  return status === 0 ? undefined : (checks[status - 1]?.name ?? status);
}
