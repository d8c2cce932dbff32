/** Compiles small functions with Lanewise and with LLVM, runs both on the same inputs, and lists those that differ. */
import { compile } from '../../src';
import { joinLanes } from '../../src/compiler/codegen/lanes';
import { floatFromNumber } from '../../src/compiler/ir/arithmetic';
import { bytesOf } from '../rows/samples';
import { MEMORY_PARAMETERS, runTable } from '../support/function-table';
import { Random } from '../support/random';
import { assemble, compileWithLlvm } from '../support/toolchain';

/** The room for each of `%a`, `%b`, `%c` and the mask, and for the result. */
export const SLOT = 1024;

/**
 * `body` computes `%r`, of type `result`, from `%a`, `%b` and `%c` of `type`, a mask `%m` of as many lanes, and an `i64`
 * `%n` below 8. Its lines are separated by `;`. In it, `T` stands for `type`, `R` for `result`, `M` for the mask's type,
 * `E` for the element, `V(i8)` for as many lanes of another, and `#3` for a constant in every lane.
 */
export type Case = readonly [type: string, result: string, body: string];

export const elementOf = (type: string): string => /(\w+)>?$/.exec(type)[1];
export const withElement = (type: string, element: string): string => type.replace(/\w+(?=>?$)/, element);

function storing(type: string): string[] {
  const element = elementOf(type);
  if (type === 'void') return [];
  if (element === 'float' || element === 'double') {
    // Which NaN comes out depends on the order of the operands, and either is right.
    const kept = `%kept = select ${withElement(type, 'i1')} %isNaN, ${type} zeroinitializer, ${type} %r`;
    return [`%isNaN = fcmp uno ${type} %r, %r`, kept, `store ${type} %kept, ptr %out`];
  }
  if (/^(i(8|16|32|64)|ptr)$/.test(element)) return [`store ${type} %r, ptr %out`];
  const wide = withElement(type, element === 'i1' ? 'i8' : 'i64');
  return [`%wide = zext ${type} %r to ${wide}`, `store ${wide} %wide, ptr %out`];
}

export function functionFor([type, result, body]: Case, index: number): string {
  const lines = [
    ...['a', 'b', 'c', 'm'].map((name, slot) => `%p${name} = getelementptr i8, ptr %in, i64 ${slot * SLOT}`),
    ...['a', 'b', 'c'].map((name) => `%${name} = load T, ptr %p${name}`),
    ...[
      '%bytes = load V(i8), ptr %pm',
      '%m = icmp sgt V(i8) %bytes, #0',
      '%word = load i64, ptr %pm',
      '%n = and i64 %word, 7',
    ],
    ...body.split(';'),
  ].map((line) =>
    line
      .replace(/\bM\b/g, 'V(i1)')
      .replace(/\bV\((\w+)\)/g, (_, element) => withElement(type, element))
      .replace(/\b[TRE]\b/g, (letter) => ({ T: type, R: result, E: elementOf(type) })[letter])
      // LLVM mends the suffix, which here only keeps the overloads apart.
      .replace(/(@llvm[\w.]+)\(/, `$1.i${index}(`),
  );
  return `define void @f${index}(${MEMORY_PARAMETERS}) {\n${[...lines.map(spellConstants), ...storing(result)].join('\n')}\nret void\n}`;
}

/** A constant has the type that was last named before it. */
function spellConstants(line: string): string {
  return line.replace(/#(-?[\d.]+)/g, (_, value, position) => {
    const [, element, isVector] = [...line.slice(0, position).matchAll(/ (i\d+|float|double)\b(>?)/g)].at(-1);
    return isVector ? `splat (${element} ${value})` : value;
  });
}

export function makeInputs(): Buffer[] {
  const random = new Random(7);
  const filled = (bits: number, lane: () => bigint): Buffer => {
    const block = () => bytesOf(joinLanes(Array.from({ length: 512 / bits }, lane), bits), 64);
    const data = Array.from({ length: (3 * SLOT) / 64 }, block);
    return Buffer.concat([...data, bytesOf(random.bits(8 * SLOT), SLOT)]);
  };
  const float = () => random.pick([random.awkwardNumber(), random.int(-9, 9), random.int(-999, 999) / 7, Number.NaN]);
  return [
    filled(64, () => random.bits(64)),
    ...[8, 16, 32, 64].flatMap((bits) => [
      filled(bits, () => random.extremeInt(bits)),
      filled(bits, () => BigInt(random.int(-3, 3))),
    ]),
    ...[0, 1].flatMap(() => [
      filled(32, () => floatFromNumber('float', float())),
      filled(64, () => floatFromNumber('double', float())),
    ]),
  ];
}

/** Takes a seeded quarter of the cases, unless `CASES=all`. */
export function differingCases(target: string, all: readonly Case[]): string[] {
  const random = new Random(5);
  const cases = all.filter(() => process.env.CASES === 'all' || random.chance(0.25));
  const source = cases.map(functionFor).join('\n');
  const { text, diagnostics } = compile(source, { target, passes: [] });
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) return errors.map(({ message, line }) => `${message}: ${source.split('\n')[line - 1]}`);

  const table = { length: cases.length, inputs: makeInputs(), outBytes: SLOT };
  const [ours, theirs] = [assemble(target, text), compileWithLlvm(target, source, '-O1')].map((object) =>
    runTable(target, object, table),
  );
  const differs = (index: number): boolean =>
    ours.some((results, way) =>
      table.inputs.some((_, input) => !results(index, input).stored.equals(theirs[way](index, input).stored)),
    );
  return cases.filter((_, index) => differs(index)).map((each) => each.join(' | '));
}
