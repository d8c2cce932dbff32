/** The common intrinsics of `arm_sve.h`. A name that ends in `.u` leaves the lanes that are off undefined. */
import { booleanConstant, zero } from '../../constants';
import type { BinaryOpcode, FloatPredicate, IntPredicate } from '../../opcodes';
import { integersLike } from '../forms';
import {
  expandNames,
  hidden,
  type Intrinsic,
  type IntrinsicFields,
  type PortableForm,
  readsAnywhere,
  readsArguments,
  records,
  type ValueForm,
  type VectorFunction,
  writesArguments,
} from '../record';
import * as neonFloats from './neon-float-forms';
import { countSignBits, distance, shifted } from './neon-forms';
import * as forms from './sve-forms';
import * as lanes from './sve-lanes';

type Operation = forms.Operation;
type Fields = Partial<IntrinsicFields>;
type Table<Entry> = Readonly<Record<string, Entry>>;

/** `fieldsOf` is given each entry of `table`, and each of the names in its key. */
function sve<Entry>(
  signature: string,
  table: Table<Entry>,
  fieldsOf: (entry: Entry, name: string) => Fields,
): Intrinsic[] {
  return Object.entries(table).flatMap(([names, entry]) =>
    expandNames(names).flatMap((name) => records(`aarch64.sve.${name}`, { signature, ...fieldsOf(entry, name) })),
  );
}

const withForm = (signature: string, table: Table<PortableForm>, fields?: Fields): Intrinsic[] =>
  sve(signature, table, (portable) => ({ portable, ...fields }));
const byName = (signature: string, table: Table<(name: string) => PortableForm>, fields?: Fields): Intrinsic[] =>
  sve(signature, table, (formOf, name) => ({ portable: formOf(name), ...fields }));
const shaped = (
  signature: string,
  shape: (operation: Operation) => PortableForm,
  table: Table<Operation>,
): Intrinsic[] => sve(signature, table, (operation) => ({ portable: shape(operation) }));
const computed = (signature: string, table: Table<VectorFunction>): Intrinsic[] =>
  sve(signature, table, (onVectors) => ({ onVectors }));

const unpredicated =
  (operation: Operation): PortableForm =>
  (b, { args }) =>
    operation(b, ...args);
const binary =
  (opcode: BinaryOpcode): Operation =>
  (b, left, right) =>
    b.binary(opcode, left, right);
const calling =
  (name: string): Operation =>
  (b, ...operands) =>
    b.intrinsic(name, operands[0].type, operands);
const exchanged =
  (operation: Operation): Operation =>
  (b, left, right) =>
    operation(b, right, left);
const withFlag =
  (name: string): Operation =>
  (b, value) =>
    b.intrinsic(name, value.type, [value, booleanConstant(false)]);
const asOnNeon =
  (form: ValueForm): Operation =>
  (b, ...args) =>
    form(b, { type: args[0].type, args });

/**
 * Each with its `.u` twin. That is plain IR for one of `plain`, so that the selector may drop the predicate, fuse it or
 * take an immediate. For the others it is the same instruction.
 */
function predicated(signature: string, plain: Table<Operation>, others: Table<Operation>): Intrinsic[] {
  const twins = (table: Table<Operation>) =>
    Object.fromEntries(Object.entries(table).map(([name, entry]) => [`${name}.u`, entry]));
  return [
    ...shaped(signature, forms.merging, { ...plain, ...others, ...twins(others) }),
    ...shaped(signature, forms.ignoringPredicate, twins(plain)),
  ];
}

const sameNames = (names: string, operationOf: (name: string) => Operation): Table<Operation> =>
  Object.fromEntries(expandNames(names).map((name) => [name, operationOf(name)]));

const clearBits: Operation = (b, left, right) => b.and(left, b.not(right));
const shift =
  (opcode: 'shl' | 'lshr' | 'ashr'): Operation =>
  (b, value, amount) =>
    shifted(b, opcode, value, amount);

const multiplyAdd =
  (opcode: 'add' | 'sub'): Operation =>
  (b, sum, left, right) =>
    b.binary(opcode, sum, b.mul(left, right));
/** The instruction that overwrites a factor takes the sum last. */
const sumLast =
  (operation: Operation): Operation =>
  (b, left, right, sum) =>
    operation(b, sum, left, right);
const fused =
  (negatesProduct: boolean, negatesSum: boolean): Operation =>
  (b, sum, left, right) =>
    b.intrinsic('fma', sum.type, [negatesProduct ? b.fneg(left) : left, right, negatesSum ? b.fneg(sum) : sum]);

const pieceBits: Table<number> = { b: 8, h: 16, w: 32, d: 64 };

const integers = (): Intrinsic[] => [
  ...predicated(
    'T* M T T: scalable ints',
    {
      ...sameNames('add sub mul and', (name) => binary(name as BinaryOpcode)),
      ...sameNames('{s,u}{min,max}', calling),
      orr: binary('or'),
      eor: binary('xor'),
      bic: clearBits,
    },
    {
      subr: exchanged(binary('sub')),
      ...sameNames('{s,u}abd', (name) => asOnNeon(distance(name === 'sabd'))),
      ...sameNames('{s,u}mulh', (name) => forms.highProduct(name === 'smulh')),
      ...sameNames('{s,u}div', (name) => forms.quotient(name === 'sdiv')),
      ...sameNames('{s,u}divr', (name) => exchanged(forms.quotient(name === 'sdivr'))),
      lsl: shift('shl'),
      lsr: shift('lshr'),
      asr: shift('ashr'),
    },
  ),
  ...predicated(
    'T* M T T T: scalable ints',
    { mla: multiplyAdd('add'), mls: multiplyAdd('sub') },
    { mad: sumLast(multiplyAdd('add')), msb: sumLast(multiplyAdd('sub')) },
  ),
  ...shaped('T* T M T: scalable ints', forms.overOld, {
    neg: (b, value) => b.sub(zero(value.type), value),
    not: (b, value) => b.not(value),
    cnot: (b, value) => b.cast('zext', b.icmp('eq', value, 0), value.type),
    abs: withFlag('abs'),
    clz: withFlag('ctlz'),
    cls: asOnNeon(countSignBits),
    cnt: calling('ctpop'),
    rbit: calling('bitreverse'),
    ...sameNames('rev{b,h,w}', (name) => forms.reversePieces(pieceBits[name[3]])),
    ...sameNames('{s,u}xt{b,h,w}', (name) => (b, value) => {
      const low = b.resize(value, integersLike(value.type, pieceBits[name[3]]), false);
      return b.resize(low, value.type, name[0] === 's');
    }),
  }),
  ...withForm('T* M T i32: scalable ints', { asrd: forms.divideByPower }),
  ...shaped(
    'T* T T: scalable ints',
    unpredicated,
    sameNames('{s,u}q{add,sub}.x', (name) => calling(`${name[0]}${name.slice(2, 5)}.sat`)),
  ),
  ...shaped(
    'T* T vector vector: scalable ints',
    unpredicated,
    sameNames('{s,u}dot', (name) => forms.dotProduct(name === 'sdot')),
  ),
  ...shaped(
    'T* T vector vector i32: scalable ints',
    forms.byLane,
    sameNames('{s,u}dot.lane', (name) => forms.dotProduct(name[0] === 's')),
  ),
];

const roundings: Table<string> = {
  a: 'round',
  i: 'nearbyint',
  m: 'floor',
  n: 'roundeven',
  p: 'ceil',
  x: 'rint',
  z: 'trunc',
};

const floats = (): Intrinsic[] => [
  ...predicated(
    'T* M T T: scalable floats',
    sameNames('fadd fsub fmul', (name) => binary(name as BinaryOpcode)),
    {
      fdiv: binary('fdiv'),
      fsubr: exchanged(binary('fsub')),
      fdivr: exchanged(binary('fdiv')),
      fabd: asOnNeon(neonFloats.distance),
      fmulx: asOnNeon(neonFloats.extendedProduct),
      ...sameNames('f{min,max}{,nm}', (name) => calling(neonFloats.extremum(name))),
    },
  ),
  ...predicated(
    'T* M T T T: scalable floats',
    { fmla: fused(false, false), fmls: fused(true, false), fnmla: fused(true, true), fnmls: fused(false, true) },
    {
      fmad: sumLast(fused(false, false)),
      fmsb: sumLast(fused(true, false)),
      fnmad: sumLast(fused(true, true)),
      fnmsb: sumLast(fused(false, true)),
    },
  ),
  ...shaped('T* T M T: scalable floats', forms.overOld, {
    fneg: (b, value) => b.fneg(value),
    fabs: calling('fabs'),
    fsqrt: calling('sqrt'),
    frecpx: asOnNeon(neonFloats.reciprocalExponent),
    ...sameNames('frint{a,i,m,n,p,x,z}', (name) => calling(roundings[name[5]])),
  }),
  ...withForm('T* T: scalable floats', {
    'frecpe.x': neonFloats.reciprocalEstimate,
    'frsqrte.x': neonFloats.rootEstimate,
  }),
  ...withForm('T* T T: scalable floats', { 'frecps.x': neonFloats.reciprocalStep, 'frsqrts.x': neonFloats.rootStep }),
  ...shaped('T* T T i32: scalable floats', forms.byLane, { 'fmul.lane': binary('fmul') }),
  ...shaped('T* T T T i32: scalable floats', forms.byLane, {
    'fmla.lane': fused(false, false),
    'fmls.lane': fused(true, false),
  }),
  ...byName('T* T M I*: scalable floats', { '{s,u}cvtf': forms.conversion }),
  ...byName('I* I M T*: scalable floats', { 'fcvtz{s,u}': forms.conversion }),
  ...byName('T T nxv2i1 vector: scalable', {
    'fcvt.{f32f64,f64f32} {s,u}cvtf.{f32i64,f64i32} fcvtz{s,u}.{i32f64,i64f32}': (name) =>
      forms.conversion(name.split('.')[0]),
  }),
];

const intTests: Table<IntPredicate> = { eq: 'eq', ne: 'ne', gt: 'sgt', ge: 'sge', hi: 'ugt', hs: 'uge' };
const floatTests: Table<FloatPredicate> = { eq: 'oeq', ne: 'une', gt: 'ogt', ge: 'oge', uo: 'uno' };

const compares = (): Intrinsic[] => [
  ...shaped(
    'M M T* T: scalable ints',
    forms.zeroing,
    sameNames('cmp{eq,ne,gt,ge,hi,hs}', (name) => (b, left, right) => b.icmp(intTests[name.slice(3)], left, right)),
  ),
  ...shaped('M M T* T: scalable floats', forms.zeroing, {
    ...sameNames('fcmp{eq,ne,gt,ge,uo}', (name) => (b, left, right) => b.fcmp(floatTests[name.slice(4)], left, right)),
    ...sameNames(
      'fac{ge,gt}',
      (name) => (b, left, right) =>
        b.fcmp(floatTests[name.slice(3)], calling('fabs')(b, left), calling('fabs')(b, right)),
    ),
  }),
];

const PREDICATE = 'scalable predicate';

const predicates = (): Intrinsic[] => [
  ...withForm(`T* nxv16i1: ${PREDICATE}`, { 'convert.from.svbool': forms.fromBytePredicate }),
  ...withForm(`nxv16i1 T*: ${PREDICATE}`, { 'convert.to.svbool': forms.toBytePredicate }),
  ...withForm(`T* i32: ${PREDICATE}`, { ptrue: forms.firstLanes }),
  ...byName('i64 i32', { 'cnt{b,h,w,d}': (name) => forms.countLanes(pieceBits[name[3]]) }),
  ...byName(`T* int* int: ${PREDICATE}`, {
    'while{lt,le,lo,ls}': (name) => forms.whileBelow(/[te]$/.test(name), /[es]$/.test(name)),
  }),
  ...shaped(`T* T T T: ${PREDICATE}`, forms.zeroing, {
    'and.z': binary('and'),
    'orr.z': binary('or'),
    'eor.z': binary('xor'),
    'bic.z': clearBits,
    'orn.z': (b, left, right) => b.or(left, b.not(right)),
    'nand.z': (b, left, right) => b.not(b.and(left, right)),
    'nor.z': (b, left, right) => b.not(b.or(left, right)),
  }),
  ...withForm(`i1 T* T: ${PREDICATE}`, { 'ptest.any': (b, { args }) => forms.isAnyOn(b, b.and(args[0], args[1])) }),
  ...computed(`i1 T* T: ${PREDICATE}`, { 'ptest.first': lanes.test('first'), 'ptest.last': lanes.test('last') }),
  ...withForm(`i64 T* T: ${PREDICATE}`, { cntp: (b, { args }) => forms.total(b, b.and(args[0], args[1]), false) }),
  ...computed(`T* T T: ${PREDICATE}`, {
    'brka.z': lanes.breakAt(true),
    'brkb.z': lanes.breakAt(false),
    pnext: lanes.nextActive,
  }),
  ...byName(`T* T T T: ${PREDICATE}`, {
    'brk{a,b}':
      (name) =>
      (b, { args: [old, ...rest] }) =>
        b.select(rest[0], calling(`aarch64.sve.${name}.z`)(b, ...rest), old),
  }),
  ...withForm(`T* T T: ${PREDICATE}`, {
    pfirst: (b, { args: [governing, old] }) => b.or(old, calling('aarch64.sve.brka.z')(b, governing, governing)),
  }),
  ...byName(`vector T*: ${PREDICATE}`, { 'punpk{lo,hi}': (name) => forms.halfOf(name.endsWith('hi'), false) }),
];

const steps: Table<string> = { eor: 'xor', fmin: 'fminimum', fmax: 'fmaximum', fminnm: 'fmin', fmaxnm: 'fmax' };
const reducing = (name: string): PortableForm => forms.reduction(steps[name.slice(0, -1)] ?? name.slice(0, -1));

const reductions = (): Intrinsic[] => [
  ...byName('i64 M T*: scalable ints', {
    '{s,u}addv':
      (name) =>
      (b, { args: [predicate, vector] }) =>
        forms.total(b, b.select(predicate, vector, 0), name === 'saddv'),
  }),
  ...byName('E M T*: scalable ints', { '{s,u}{min,max}v andv orv eorv': reducing }),
  ...byName('E M T*: scalable floats', { 'f{min,max}{,nm}v': reducing }),
  ...withForm('E M E T*: scalable floats', { fadda: forms.reduction('fadd') }),
  ...computed('E M T*: scalable floats', { faddv: lanes.sumAsTree }),
];

const permuting = (signature: string, names: string): Intrinsic[] =>
  sve(signature, { [names]: lanes.permute }, (permute, name) => ({ onVectors: permute(name) }));

const permutes = (): Intrinsic[] =>
  [
    ...withForm('T* E: scalable', { 'dup.x': (b, { type, args }) => forms.splat(b, type, args[0]) }),
    ...withForm('T* T M E: scalable', {
      dup: (b, { type, args: [old, predicate, scalar] }) => b.select(predicate, forms.splat(b, type, scalar), old),
    }),
    ...withForm('T* E E: scalable ints', { index: forms.sequence }),
    ...withForm('T* M T T: scalable', { sel: (b, { args }) => b.select(args[0], args[1], args[2]) }),
    ...shaped('T* T i64: scalable', unpredicated, { 'dupq.lane': forms.repeatQuadword }),
    ...byName('T* N: scalable ints', {
      '{s,u}unpk{lo,hi}': (name) => forms.halfOf(name.endsWith('hi'), name[0] === 's'),
    }),
    ...permuting('T* T T: scalable', '{zip,uzp,trn}{1,2}'),
    ...permuting('T* T: scalable', 'rev'),
    ...permuting('T T T: nxv16i1', '{zip,uzp,trn}{1,2}.b{16,32,64}'),
    ...permuting('T T: nxv16i1', 'rev.b{16,32,64}'),
    ...computed('T* T I: scalable', { tbl: lanes.table }),
    ...computed('T* T T i32: scalable', { ext: lanes.window }),
    ...computed('T* T E: scalable', { insr: lanes.shiftIn }),
    ...computed('T* M T: scalable', { compact: lanes.compact }),
    ...computed('T* M T T: scalable', { splice: lanes.splice }),
    ...computed('E M T*: scalable', { lasta: lanes.afterLastActive, lastb: lanes.lastActive }),
    ...byName('T* M T T: scalable', { 'clast{a,b}': (name) => forms.lastOrFallback(name.slice(1)) }),
    ...byName('E M E T*: scalable', { 'clast{a,b}.n': (name) => forms.lastOrFallback(name.slice(1, 6)) }),
  ].map((record) => ({ ...record, movesBits: true }));

const OFFSETS = '{,.sxtw,.uxtw}{,.index}';

function memory(): Intrinsic[] {
  const loads = { effects: readsArguments, movesBits: true };
  const stores = { effects: writesArguments, movesBits: true };
  const gathers = { ...loads, effects: readsAnywhere };
  const scatters = { ...stores, effects: { ...writesArguments, onlyArguments: false } };
  return [
    ...withForm('T* M ptr: scalable', { 'ld1 ldnt1': forms.load, ld1rq: forms.loadQuadword }, loads),
    ...withForm('void T* M ptr: scalable', { 'st1 stnt1': forms.store }, stores),
    ...[2, 3, 4].flatMap((count) => [
      ...withForm(
        `struct T ptr: ${PREDICATE}`,
        { [`ld${count}.sret`]: forms.loadStructures(count) },
        { ...loads, takesHalfRegisters: true },
      ),
      ...withForm(`void T*${' T'.repeat(count - 1)} M ptr: scalable`, { [`st${count}`]: forms.store }, stores),
    ]),
    ...byName('T* M ptr vector: scalable', { [`ld1.gather${OFFSETS}`]: forms.gather }, gathers),
    ...byName('T* M vector* i64: scalable', { 'ld1.gather.scalar.offset': forms.gather }, gathers),
    ...byName('void T* M ptr vector: scalable', { [`st1.scatter${OFFSETS}`]: forms.scatter }, scatters),
    ...byName('void T* M vector* i64: scalable', { 'st1.scatter.scalar.offset': forms.scatter }, scatters),
    ...withForm(`void T* ptr i32: ${PREDICATE}`, { prf: () => undefined }, { effects: hidden, isHint: true }),
  ];
}

export const sveIntrinsics = (): Intrinsic[] =>
  [integers, floats, compares, predicates, reductions, permutes, memory].flatMap((list) => list());
