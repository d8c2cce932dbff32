/**
 * Arithmetic on scalable vectors. Most instructions take a predicate and overwrite an input, so a select between the
 * result and that input costs nothing:
 *
 *   select %p, (add %x, %y), %x   =>   add z0.s, p0/m, z0.s, z1.s
 */

import type { Node } from '../../../codegen/generic/node';
import { identityOf, type Operation } from '../../../codegen/generic/operations';
import { mt, scalableVectors } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { from, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { isBetween, isLogicalImmediate } from '../../arm/encodings';
import type { NarrowSize, Size } from '../../arm/sizes';
import { inverted } from '../../matching';
import { widthOf } from '../registers';
import {
  asrd,
  type ImmediateName,
  type PredicatedName,
  sel,
  sveBinary,
  sveConvert,
  sveDot,
  sveMultiplyAdd,
  svePredicated,
  sveShift,
  sveSignExtend,
  sveUnary,
  sveWithImmediate,
  type UnaryName,
  unpredicatedNames,
} from '../rows/sve-arithmetic';
import { fillActive, fillOrZero } from '../rows/sve-permute';
import { canContract, conversionNames, floatUnaryNames } from './float';
import { eitherOrder, floatNegated, laneSize, negated, sized } from './matching';
import { saturatingNames } from './neon-integer';
import { fillOperand, isSmallFill } from './sve-lanes';
import { allActive, scalableFloats, scalableInts } from './sve-predicates';

type Names = readonly [name: PredicatedName, withInputsExchanged: PredicatedName];

const commutative = (name: PredicatedName): Names => [name, name];

const intBinaries = {
  add: commutative('add'),
  sub: ['sub', 'subr'],
  mul: commutative('mul'),
  'mulh.s': commutative('smulh'),
  'mulh.u': commutative('umulh'),
  and: commutative('and'),
  or: commutative('orr'),
  xor: commutative('eor'),
  shl: ['lsl', 'lslr'],
  lshr: ['lsr', 'lsrr'],
  ashr: ['asr', 'asrr'],
  smin: commutative('smin'),
  smax: commutative('smax'),
  umin: commutative('umin'),
  umax: commutative('umax'),
  'abd.s': commutative('sabd'),
  'abd.u': commutative('uabd'),
} satisfies Partial<Record<Operation, Names>>;

const divisions = { sdiv: ['sdiv', 'sdivr'], udiv: ['udiv', 'udivr'] } satisfies Record<string, Names>;

const floatBinaries = {
  fadd: commutative('fadd'),
  fsub: ['fsub', 'fsubr'],
  fmul: commutative('fmul'),
  fdiv: ['fdiv', 'fdivr'],
  minnum: commutative('fminnm'),
  maxnum: commutative('fmaxnm'),
  minimum: commutative('fmin'),
  maximum: commutative('fmax'),
} satisfies Partial<Record<Operation, Names>>;

const binaries: Partial<Record<Operation, Names>> = { ...intBinaries, ...divisions, ...floatBinaries };

const intUnaries = { abs: 'abs', ctlz: 'clz', ctpop: 'cnt', bswap: 'revb', bitreverse: 'rbit' } as const;
const unaries: Partial<Record<Operation, UnaryName>> = { ...intUnaries, ...floatUnaryNames };

/** Whether overwriting its register needs no copy. Constants and splats are likely to be kept across a loop. */
const dies = (m: Selector, node: Node): boolean =>
  m.isSole(node, node.op) && node.op !== 'constant' && node.op !== 'splat';

function fitsImmediate(name: string, constant: bigint, size: Size): boolean {
  const unsigned = BigInt.asUintN(size, constant);
  if (name === 'and' || name === 'orr' || name === 'eor') return isLogicalImmediate(constant, size);
  if (name === 'mul' || name === 'smin' || name === 'smax') return isBetween(constant, -128, 127);
  if (name === 'umin' || name === 'umax') return unsigned < 256n;
  return (
    (name === 'add' || name.startsWith('sub')) && (unsigned < 256n || (unsigned < 65536n && unsigned % 256n === 0n))
  );
}

function withImmediate(m: Selector, name: PredicatedName, a: Node, constant: bigint | undefined): Reg | undefined {
  const size = laneSize(m);
  if (constant === undefined) return undefined;
  if (name === 'add' && constant < 0n && fitsImmediate('sub', -constant, size))
    return withImmediate(m, 'sub', a, -constant);
  if (!fitsImmediate(name, constant, size)) return undefined;
  const isSigned = name === 'mul' || name === 'smin' || name === 'smax';
  return m.emit(sveWithImmediate(name as ImmediateName, size), a, isSigned ? constant : BigInt.asUintN(size, constant));
}

function unpredicatedRow(name: string, size: Size): Row | undefined {
  const found = unpredicatedNames.find((other) => other === name);
  return found && sveBinary(found, found === 'and' || found === 'orr' || found === 'eor' ? 64 : size);
}

const binary: RuleBody = (m, a, b) => {
  const [name, exchanged] = binaries[m.node.op] as Names;
  const size = laneSize(m);
  const whole = unpredicatedRow(name, size);
  // An immediate form overwrites its input, and a copy would cost more than a constant that a loop keeps.
  const overwriting = (form: PredicatedName, x: Node, y: Node): Reg | undefined =>
    !whole || dies(m, x) ? withImmediate(m, form, x, y.constant) : undefined;
  const folded = overwriting(name, a, b) ?? overwriting(exchanged, b, a);
  if (folded !== undefined) return folded;
  if (whole) return m.emit(whole, a, b);
  if (!dies(m, a) && dies(m, b)) return m.emit(svePredicated(exchanged, size), allActive(m), b, a);
  return m.emit(svePredicated(name, size), allActive(m), a, b);
};

/** With every lane active the old value does not matter, and the input's own register adds no dependence. */
function emitUnary(m: Selector, row: Row, a: Node): Reg {
  return m.emit(row, allActive(m), dies(m, a) ? a : m.undefined(m.node.type), a);
}

interface MultiplyAdd {
  readonly sum: Node;
  readonly factors: readonly Node[];
  readonly subtracts: boolean;
}

function productIn(m: Selector, op: Operation, sum: Node, product: Node): MultiplyAdd | undefined {
  const fuses = op === 'add' || op === 'sub' ? m.isSole(product, 'mul') : canContract(m, product);
  return fuses ? { sum, factors: product.inputs, subtracts: op.endsWith('sub') } : undefined;
}

function asMultiplyAdd(m: Selector, { op, inputs: [a, b, c] }: Node): MultiplyAdd | undefined {
  if (op === 'fma') {
    const factors = [floatNegated(a) ?? a, floatNegated(b) ?? b];
    return { sum: c, factors, subtracts: (factors[0] !== a) !== (factors[1] !== b) };
  }
  if (op === 'add' || (op === 'fadd' && m.node.op === op)) return productIn(m, op, a, b) ?? productIn(m, op, b, a);
  return op === 'sub' || (op === 'fsub' && m.node.op === op) ? productIn(m, op, a, b) : undefined;
}

function emitMultiplyAdd(m: Selector, { sum, factors, subtracts }: MultiplyAdd, mask?: Node): Reg {
  const spare = mask || dies(m, sum) ? undefined : factors.find((factor) => dies(m, factor));
  const row = sveMultiplyAdd(m.node.type.isFloat, subtracts, spare ? 'a' : 'sum', laneSize(m));
  return m.emit(row, mask ?? allActive(m), sum, ...(spare === factors[1] ? factors.toReversed() : factors));
}

const multiplyAdd: RuleBody = (m) => {
  const found = asMultiplyAdd(m, m.node);
  return found && emitMultiplyAdd(m, found);
};

/** `operation` in the lanes of `mask`, and `old` in the others. */
function mergeInto(m: Selector, mask: Node, operation: Node, old: Node): Reg | undefined {
  if (!m.isSole(operation, operation.op) || old.op === 'constant') return undefined;
  const size = laneSize(m);
  const [a, b] = operation.inputs;
  const fused = asMultiplyAdd(m, operation);
  if (fused?.sum === old) return emitMultiplyAdd(m, fused, mask);
  const names = binaries[operation.op];
  if (names && (a === old || b === old))
    return m.emit(svePredicated(names[a === old ? 0 : 1], size), mask, old, a === old ? b : a);
  const name = negated(operation) ? 'neg' : unaries[operation.op];
  return name && m.emit(sveUnary(name, size), mask, old, negated(operation) ?? a);
}

function blend(m: Selector, mask: Node, on: Node, off: Node): Reg {
  const size = laneSize(m);
  const merged = mergeInto(m, mask, on, off);
  if (merged !== undefined) return merged;
  if (off.constant === 0n && on.constant !== undefined && isSmallFill(on.constant))
    return m.emit(fillOrZero(size), mask, on.constant);
  const source = inverted(mask);
  if (source) return blend(m, source, off, on);
  const filled = dies(m, off) && (on.op === 'constant' || m.isSole(on, 'splat')) ? fillOperand(on) : undefined;
  return filled ? m.emit(fillActive(filled[0], size), mask, off, filled[1]) : m.emit(sel(size), mask, on, off);
}

const accumulations = ['add', 'mul', 'and', 'or', 'xor', 'umin', 'umax', 'fadd'] as const;

/** `a op (select mask, x, identity)`, as a predicated loop accumulates. */
function accumulateActive(m: Selector, a: Node, selected: Node): Reg | undefined {
  const { op } = m.node;
  const size = laneSize(m);
  const [mask, term, identity] = selected.inputs;
  if (selected.op !== 'blend' || identity.constant !== identityOf(op, size)) return undefined;
  const fused = (op === 'add' || op === 'sub') && m.isSole(selected, 'blend') ? productIn(m, op, a, term) : undefined;
  return fused
    ? emitMultiplyAdd(m, fused, mask)
    : m.emit(svePredicated((binaries[op] as Names)[0], size), mask, a, term);
}

const clearBits: RuleBody = (m, a, b) =>
  eitherOrder(a, b, (x, y) => {
    const source = inverted(y);
    return source && m.emit(sveBinary('bic', 64), x, source);
  });

const unaryPattern =
  (name: UnaryName, match: (node: Node) => Node | undefined): RuleBody =>
  (m) => {
    const source = match(m.node);
    return source && emitUnary(m, sveUnary(name, laneSize(m)), source);
  };

function conversionRules(): Rule[] {
  const names = { ...conversionNames, fpext: 'fcvt', fptrunc: 'fcvt' } as const;
  return keysOf(names).flatMap((op) => {
    const convert: RuleBody = (m, a) => emitUnary(m, sveConvert(names[op], widthOf(a.type), widthOf(m.node.type)), a);
    return [...rule(op, scalableVectors, convert), ...rule(`${op}.inplace`, scalableVectors, convert)];
  });
}

function dotRules(letter: 's' | 'u'): Rule[] {
  const signed = letter === 's';
  const sumOfDifferences: RuleBody = (m, sum, a, b) => {
    const distances = !signed && b.constant === 0n ? a : m.lower(`abd.${letter}`, a.type, [a, b]);
    return m.emit(sveDot(false, widthOf(sum.type)), sum, distances, m.splat(a.type, 1));
  };
  const types = [
    [mt.nxv4i32, mt.nxv16i8],
    [mt.nxv2i64, mt.nxv8i16],
  ] as const;
  return types.flatMap(([wide, narrow]) => [
    ...rule(`dot.${letter}`, wide, (m, ...inputs) => m.emit(sveDot(signed, widthOf(wide)), ...inputs), from(narrow)),
    ...rule(`sad.${letter}`, wide, sumOfDifferences, from(narrow)),
  ]);
}

const unary: RuleBody = (m, a) => emitUnary(m, sveUnary(unaries[m.node.op] as UnaryName, laneSize(m)), a);
const shiftNames = { shl: 'lsl', lshr: 'lsr', ashr: 'asr' } as const;

export const sveArithmeticRules = (): Rule[] => [
  ...accumulations.flatMap((op) =>
    pattern(op, scalableVectors, (m, a, b) => eitherOrder(a, b, (x, y) => accumulateActive(m, x, y))),
  ),
  ...pattern('sub', scalableInts, accumulateActive),
  ...pattern('sub', scalableInts, unaryPattern('neg', negated)),
  ...pattern('xor', scalableInts, unaryPattern('not', inverted)),
  ...pattern('and', scalableInts, clearBits),
  ...(['add', 'sub', 'fadd', 'fsub'] as const).flatMap((op) => pattern(op, scalableVectors, multiplyAdd)),
  ...rule('fma', scalableFloats, multiplyAdd),

  ...keysOf(intBinaries).flatMap((op) => rule(op, scalableInts, binary)),
  ...keysOf(divisions).flatMap((op) => rule(op, ['nxv4i32', 'nxv2i64'], binary)),
  ...keysOf(floatBinaries).flatMap((op) => rule(op, scalableFloats, binary)),
  ...keysOf(saturatingNames).flatMap((op) =>
    sized(op, scalableInts, (size: Size) => sveBinary(saturatingNames[op], size)),
  ),
  ...keysOf(shiftNames).flatMap((op) =>
    rule(`${op}.immediate`, scalableInts, (m, a) => m.emit(sveShift(shiftNames[op], laneSize(m)), a, m.node.immediate)),
  ),
  ...rule('sdiv.power', scalableInts, (m, a) => m.emit(asrd(laneSize(m)), allActive(m), a, m.node.immediate)),

  ...keysOf(intUnaries).flatMap((op) => rule(op, scalableInts, unary)),
  ...rule('cttz', scalableInts, (m, a) => {
    const reversed = emitUnary(m, sveUnary('rbit', laneSize(m)), a);
    return m.emit(sveUnary('clz', laneSize(m)), allActive(m), reversed, reversed);
  }),
  ...keysOf(floatUnaryNames).flatMap((op) => rule(op, scalableFloats, unary)),
  ...rule('sext', scalableInts, (m, a) => emitUnary(m, sveSignExtend(m.node.immediate as NarrowSize, laneSize(m)), a)),
  ...conversionRules(),
  ...dotRules('s'),
  ...dotRules('u'),
  ...rule('blend', scalableVectors, blend),
];
