/** The text of docs/passes/reference.md, from the pass table and the targets' rules. */
import { capabilitiesOf } from '../src/compiler/codegen/capabilities';
import { codeStages, sharedMachinePasses } from '../src/compiler/codegen/generate';
import { f32, f64, i8, i16, i32, i64, type ScalarType } from '../src/compiler/ir/types';
import type { VectorFeature } from '../src/compiler/passes/capabilities';
import type { OptionSpec, PassInfo } from '../src/compiler/passes/pass';
import { irPasses, orderingReasons } from '../src/compiler/pipeline/pass-table';
import { targets } from '../src/compiler/targets';

const code = (text: unknown): string => `\`${text}\``;

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  return `\n${line(head)}|${'---|'.repeat(head.length)}\n${rows.map(line).join('')}`;
}

const meanings = (title: string, entries: Readonly<Record<string, string>> = {}): string =>
  table(
    [title, 'Meaning'],
    Object.entries(entries).map(([name, meaning]) => [code(name), meaning]),
  );

function optionRow([name, { default: value, choices, range, description, unsound }]: [string, OptionSpec]): string[] {
  const values = choices?.map(code).join(', ') ?? range?.join(' to ') ?? '`true`, `false`';
  return [code(name), values, code(value), unsound ? `${description} **Wrong on purpose.**` : description];
}

const integers = [i8, i16, i32, i64];
const everything = [...integers, f32, f64];

const restrictions: readonly [flag: string, meaning: string, features: VectorFeature[], elements: ScalarType[]][] = [
  ['kNoMul', 'Multiply', ['mul'], integers],
  ['kNoDiv', 'Integer divide', ['sdiv', 'udiv'], integers],
  ['kNoShift', 'Shift left, logical shift right', ['shl.uniform', 'lshr.uniform'], integers],
  ['kNoShr', 'Arithmetic shift right', ['ashr.uniform'], integers],
  ['', 'Shift by each lane', ['shl', 'lshr', 'ashr'], integers],
  ['kNoSignedHAdd', 'Signed rounding halving add', ['avg.ceil.s'], integers],
  ['kNoUnsignedHAdd', 'Unsigned rounding halving add', ['avg.ceil.u'], integers],
  ['kNoUnroundedHAdd', 'Truncating halving add', ['avg.floor.s', 'avg.floor.u'], integers],
  ['kNoAbs', 'Absolute value', ['abs'], integers],
  ['', 'Minimum, maximum', ['smin', 'umin'], integers],
  ['', 'Saturating add', ['sadd.sat', 'uadd.sat'], integers],
  ['kNoSAD', 'Sum of absolute differences, unsigned', ['sad.u'], [i8, i16]],
  ['kNoSAD', 'Sum of absolute differences, signed', ['sad.s'], [i8, i16]],
  ['kNoDotProd', 'Dot product, unsigned', ['dot.u'], [i8, i16]],
  ['kNoDotProd', 'Dot product, signed', ['dot.s'], [i8, i16]],
  ['kNoIfCond', 'Masked load and store', ['masked.load', 'masked.store'], everything],
  ['', 'Gather', ['gather'], everything],
  ['', 'Scatter', ['scatter'], everything],
  ['kNoReduction', 'Float sum in order', ['reduce.fadd.ordered'], [f32, f64]],
];

function restrictionTable(): string {
  const rows = restrictions.map(([flag, meaning, features, elements]) => {
    const cells = targets.map((target) => {
      const { has, scalable } = capabilitiesOf(target, targets);
      const lacking = elements.filter((element) => !features.every((feature) => has(feature, element, scalable)));
      return lacking.length === elements.length ? 'all' : lacking.map(({ text }) => text).join(' ');
    });
    return [meaning, flag && code(flag), ...cells];
  });
  return `
The element types for which each target has **no** rule. A masked access or an ordered sum that is lacking stops a loop. The rest
are built from other instructions, and cost more. The SVE column is for scalable vectors; its fixed ones follow NEON's.
${table(['Operation', "ART's flag", ...targets.map(({ name }) => code(name))], rows)}`;
}

function section({ name, description, after, options = {}, remarkCodes, counters }: PassInfo): string {
  return [
    `\n## ${name}\n\n${description}${after ? ` After ${after}.` : ''}\n`,
    table(['Option', 'Values', 'Default', 'Meaning'], Object.entries(options).map(optionRow)),
    meanings('Remark', remarkCodes),
    meanings('Counter', counters),
    name === 'vectorize' ? restrictionTable() : '',
  ].join('');
}

export function referenceText(): string {
  const passes = [
    ...irPasses,
    ...new Set(targets.flatMap(({ machinePasses }) => machinePasses)),
    ...sharedMachinePasses,
  ];
  return `# Pass reference

\`npm run docs\` generates this page from the code. The passes are in their default order. Set an option with \`--set PASS.OPTION=VALUE\`.
${passes.map(section).join('')}
## Why this order
${table(
  ['First', 'Later', 'Because'],
  orderingReasons.map(({ first, later, because }) => [code(first), code(later), because]),
)}
## Stages that always run
${meanings('Stage', codeStages)}`;
}
