/** The instructions on values and memory. Each row is worked out from its name, so there is one for every opcode. */

import { joinLanes, repeatLane, signedLanes, splitLanes } from '../../../codegen/lanes';
import { type Cpu, def, immediate, type OperandSpec, type RowDefinition, symbol, use } from '../../../codegen/row';
import { floatFromNumber, floatToNumber, interpret, minValue, saturate, wrap } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { laneOf, withLane } from '../../semantics';
import { opcodes } from '../opcodes';
import { classes, type ValueType, valueTypes } from '../registers';
import { family, memory, operandList, single } from './catalogue';
import { convert, formatOf, meaningOf } from './operations';

type Inputs = Readonly<Record<string, bigint>>;

interface Shape {
  readonly bits: number;
  readonly lanes: number;
  readonly isFloat: boolean;
  readonly type: ValueType;
  /** That of one lane. */
  readonly scalar: ValueType;
}

function shapeOf(name: string): Shape {
  const [bits, lanes = 1] = name.slice(1).split('x').map(Number);
  const scalar = `${name[0]}${Math.max(32, bits)}` as ValueType;
  return { bits, lanes, isFloat: name[0] === 'f', type: bits * lanes === 128 ? 'v128' : scalar, scalar };
}

const lanesIn = (value: bigint, { bits, lanes }: Shape): bigint[] => splitLanes(value, bits, lanes);
const noun = ({ bits, lanes, isFloat }: Shape): string =>
  bits === 128 ? 'vectors' : `${bits}-bit ${isFloat ? 'floats' : lanes > 1 ? 'lanes' : 'integers'}`;

type Body = Pick<RowDefinition, 'doc' | 'run' | 'effect'> & {
  readonly result?: ValueType;
  readonly inputs: Record<string, ValueType | OperandSpec>;
};

function arithmetic(shape: Shape, name: string): Body | undefined {
  const meaning = meaningOf(name, shape.isFloat);
  if (!meaning) return undefined;
  const { verb, arity, isTest, compute } = meaning;
  const isVector = shape.type === 'v128';
  const hasOneAmount = isVector && name.startsWith('sh');
  return {
    doc: `${verb} ${noun(shape)}.`,
    // A division may trap, so it stays behind whatever guards it.
    effect: !shape.isFloat && /^(div|rem)/.test(name) ? 'other' : undefined,
    result: isTest && !isVector ? 'i32' : shape.type,
    inputs: { a: shape.type, ...(arity === 2 && { b: hasOneAmount ? 'i32' : shape.type }) },
    run({ a, b = 0n }, cpu) {
      const others = lanesIn(b, shape);
      const lanes = lanesIn(a, shape).map(
        (lane, index) =>
          compute(shape.bits, lane, others[hasOneAmount ? 0 : index]) ?? cpu.trap('a division has no result'),
      );
      return joinLanes(isTest && isVector ? lanes.map((lane) => -lane) : lanes, shape.bits);
    },
  };
}

const conversionVerbs: Readonly<Record<string, string>> = {
  extmul: 'Multiplies, in twice the width,',
  extadd: 'Adds, in pairs and in twice the width,',
  dot: 'Multiplies, and adds in pairs, the',
  narrow: 'Narrows, saturating, two vectors of',
  trunc: 'Truncates to integers, saturating,',
  reinterpret: 'Keeps the bits, in another type, of',
};

function conversion(to: Shape, name: string): Body | undefined {
  const [, how, half, source, sign] =
    /^([a-z]+)_(?:(low|high)_|sat_|pairwise_)?([if]\d\w+?)(?:_([su]))?(?:_zero)?$/.exec(name) ?? [];
  if (!how) return undefined;
  const [from, isSigned] = [shapeOf(source), sign === 's'];
  const numbers = (value: bigint): bigint[] =>
    lanesIn(value, from).map((lane) => interpret(from.bits, lane, isSigned || how === 'narrow'));
  const products = ({ a, b }: Inputs): bigint[] => numbers(a).map((lane, index) => lane * numbers(b)[index]);
  const pairs = (lanes: bigint[]): bigint[] => range(to.lanes).map((lane) => lanes[2 * lane] + lanes[2 * lane + 1]);
  const ways: Record<string, (inputs: Inputs) => bigint[]> = {
    extmul: products,
    extadd: ({ a }) => pairs(numbers(a)),
    dot: (inputs) => pairs(products(inputs)),
    narrow: ({ a, b }) => [...numbers(a), ...numbers(b)].map((lane) => saturate(to.bits, lane, isSigned)),
  };
  const lanes =
    ways[how] ?? (({ a }: Inputs) => lanesIn(a, from).map((lane) => convert(how, lane, from.bits, to.bits, isSigned)));
  const first = half === 'high' ? to.lanes : 0;
  return {
    doc: `${conversionVerbs[how] ?? `Converts to ${noun(to)}`} ${half ? `the ${half} ` : ''}${sign ? `${isSigned ? '' : 'un'}signed ` : ''}${noun(from)}.`,
    result: to.type,
    inputs: { a: from.type, ...(/extmul|dot|narrow/.test(how) && { b: from.type }) },
    run: (inputs) => joinLanes(lanes(inputs).slice(first, first + to.lanes), to.bits),
  };
}

const laneNumber = (lanes: number): OperandSpec => immediate([0, lanes - 1]);
const spellBytes = (bytes: bigint): string => splitLanes(bytes, 8, 16).join(', ');

function onLanes(shape: Shape, name: string): Body | undefined {
  const { bits, lanes, scalar } = shape;
  const pick = (table: bigint, indices: bigint, size: number): bigint =>
    joinLanes(
      splitLanes(indices, 8, 16).map((index) => (index < size ? laneOf(table, 8, index) : 0n)),
      8,
    );
  const test = (doc: string, compute: (lanes: bigint[]) => bigint): Body => ({
    doc,
    result: 'i32',
    inputs: { a: 'v128' },
    run: ({ a }) => compute(lanesIn(a, shape)),
  });
  const vector = (doc: string, inputs: Body['inputs'], run: (inputs: Inputs) => bigint): Body => ({
    doc,
    result: 'v128',
    inputs,
    run,
  });
  if (name.startsWith('extract_lane'))
    return {
      doc: 'Copies out one lane.',
      result: scalar,
      inputs: { a: 'v128', lane: laneNumber(lanes) },
      run: ({ a, lane }) => interpret(bits, laneOf(a, bits, lane), name.endsWith('_s')),
    };
  switch (name) {
    case 'splat':
      return vector('Copies a scalar to every lane.', { a: scalar }, ({ a }) => repeatLane(wrap(bits, a), bits, lanes));
    case 'replace_lane':
      return vector(
        'Replaces one lane with a scalar.',
        { a: 'v128', b: scalar, lane: laneNumber(lanes) },
        ({ a, b, lane }) => withLane(a, bits, lane, b),
      );
    case 'shuffle': {
      const examples = [range(16), range(16).map((byte) => 31 - 2 * byte)].map((bytes) =>
        joinLanes(bytes.map(BigInt), 8),
      );
      return vector(
        'Picks each byte from anywhere in two vectors.',
        { a: 'v128', b: 'v128', bytes: immediate(examples, spellBytes) },
        ({ a, b, bytes }) => pick(joinLanes([a, b], 128), bytes, 32),
      );
    }
    case 'swizzle':
      return vector(
        'Picks bytes of the first vector by the indices in the second. One past 15 gives zero.',
        { a: 'v128', b: 'v128' },
        ({ a, b }) => pick(a, b, 16),
      );
    case 'bitselect':
      return vector(
        'Takes each bit from the first vector where the third has a one, and else from the second.',
        { a: 'v128', b: 'v128', c: 'v128' },
        ({ a, b, c }) => (a & c) | (b & ~c),
      );
    case 'any_true':
      return test('Gives 1 if any bit is set.', ([all]) => BigInt(all !== 0n));
    case 'all_true':
      return test('Gives 1 if no lane is zero.', (all) => BigInt(!all.includes(0n)));
    case 'bitmask':
      return test('Gathers the top bit of each lane.', (all) =>
        joinLanes(
          all.map((lane) => lane >> BigInt(bits - 1)),
          1,
        ));
    default:
      return undefined;
  }
}

function access(shape: Shape, name: string): Body | undefined {
  const [, verb, width, count = '1', ending] = /^(load|store)(\d+)?(?:x(\d))?(?:_(\w+))?$/.exec(name) ?? [];
  if (!verb) return undefined;
  const bits = Number(width ?? shape.bits);
  const bytes = (bits * Number(count)) / 8;
  const lane: Body['inputs'] = ending === 'lane' ? { a: 'v128', lane: laneNumber(128 / bits) } : {};
  if (verb === 'store')
    return {
      doc: `Stores ${ending ? 'one lane of ' : ''}${bits} bits.`,
      effect: 'store',
      inputs: { at: memory, a: shape.type, ...lane },
      run: ({ at, a, lane = 0n }, cpu) => cpu.store(at, bytes, laneOf(a, bits, lane)),
    };
  const hows: Record<string, string> = {
    s: ', and extends them with their sign',
    u: ', and extends them with zeros',
    splat: ' into every lane',
    lane: ' into one lane',
    zero: ' into the first lane',
  };
  return {
    doc: `Loads ${8 * bytes} bits${hows[ending] ?? ''}.`,
    effect: 'load',
    result: shape.type,
    inputs: { at: memory, ...lane },
    run({ at, a, lane }, cpu: Cpu) {
      const value = cpu.load(at, bytes);
      if (ending === 'splat') return repeatLane(value, bits, 128 / bits);
      if (ending === 'lane') return withLane(a, bits, lane, value);
      return joinLanes(
        splitLanes(value, bits, Number(count)).map((each) => interpret(bits, each, ending === 's')),
        shape.bits,
      );
    },
  };
}

/** About what an engine's code for it takes on x86-64: micro-operations, and cycles until its result. The first match counts. */
const costs: readonly (readonly [RegExp, number, number])[] = [
  [/^i\d\d\.(div|rem)/, 24, 14],
  [/^f32.*(div|sqrt)/, 12, 11],
  [/^f64.*(div|sqrt)/, 20, 14],
  [/^i64x2\.mul|^i8x16\.(sh[lr]|popcnt)|x[24]\.(min|max|trunc_sat\w+|convert_i32x4_u)$/, 7, 7],
  [/^f\d\d\.(min|max)|trunc_sat|convert_i64_u|i64x2\.shr_s/, 4, 4],
  [/x\d+\.(ne|[lg][te]_u|[lg]e_s)$|extmul|bitselect|all_true|swizzle|extadd|i16x8\.bitmask/, 2, 3],
  [/_lane|bitmask|any_true/, 2, 3],
  [/^f.*\.(add|sub|mul|con|pro|dem|ceil|floor|trunc|near)|mul|dot/, 1, 3],
];

function define(name: string): RowDefinition | undefined {
  const [prefix, operation] = name.split('.');
  const shape = shapeOf(prefix);
  const body =
    access(shape, operation) ??
    onLanes(shape, operation) ??
    conversion(shape, operation) ??
    arithmetic(shape, operation);
  if (!body) return undefined;
  const { result, inputs, ...rest } = body;
  const specs = Object.entries(inputs).map(([key, spec]) => [
    key,
    typeof spec === 'string' ? use(classes[spec]) : spec,
  ]);
  const operands = { ...(result && { d: def(classes[result]) }), ...Object.fromEntries(specs) };
  const [, microOps, latency] = costs.find(([pattern]) => pattern.test(name)) ?? [];
  return {
    ...rest,
    asm: `${name} ${operandList(operands)}`,
    operands,
    lanes: shape.type === 'v128' ? 'sensitive' : 'scalar',
    guessedTiming: microOps && latency ? { microOps, latency: latency + (rest.effect === 'load' ? 4 : 0) } : undefined,
  };
}

/** By name. */
export const op = family([[...opcodes.keys()].filter((name) => /^[ifv]\d/.test(name))], define);

const constantRow = (name: string, type: ValueType, value: OperandSpec): RowDefinition => ({
  asm: `${name} {d}, {value}`,
  operands: { d: def(classes[type]), value },
  doc: value.role === 'symbol' ? 'Gives an address, which the linker fills in.' : 'Gives a constant.',
  lanes: type === 'v128' ? 'independent' : 'scalar',
  run: ({ value }) => wrap(8 * classes[type].bytes, value),
});

/** LLVM's assembler refuses a decimal that is not exact. */
function spellHexFloat(value: number): string {
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  if (Number.isInteger(value * 1024) && Math.abs(value) < 2 ** 30)
    return `${sign}${Math.abs(value)}`.replace(/^-?\d+$/, '$&.0');
  const bits = floatFromNumber('double', Math.abs(value));
  const exponent = Number(bits >> 52n);
  const fraction = wrap(52, bits)
    .toString(16)
    .padStart(13, '0')
    .replace(/(?<=.)0+$/, '');
  return `${sign}0x${Math.min(1, exponent)}.${fraction}p${Math.max(1, exponent) - 1023}`;
}

/** A float must be finite, since the text has no way to give a NaN's payload. */
export const constant = family([['i32', 'i64', 'f32', 'f64']], (type) => {
  const { bits, isFloat } = shapeOf(type);
  const floats = [0, -0, 0.1, -3e38, 1e-40].map((value) => floatFromNumber(formatOf(bits), value));
  return constantRow(
    `${type}.const`,
    type,
    isFloat
      ? immediate(floats, (value) => spellHexFloat(floatToNumber(formatOf(bits), value)))
      : immediate([0, -1, 64, minValue(bits, true)]),
  );
});

/** By the width of the lanes in which it is written. */
export const vectorConstant = family([[8, 16, 32, 64]], (bits) =>
  constantRow(
    'v128.const',
    'v128',
    immediate([0n, (1n << 127n) + 0x1234_5678_9abc_def0_12n], (value) =>
      signedLanes(value, bits, 128 / bits).join(', '),
    ),
  ),
);

export const symbolAddress = single(constantRow('i32.const', 'i32', symbol));

export const choose = family([valueTypes], (type) => ({
  asm: `${type}.select {d}, {a}, {b}, {c}`,
  operands: { d: def(classes[type]), a: use(classes[type]), b: use(classes[type]), c: use(classes.i32) },
  doc: 'Gives the first value if the third is not zero, and else the second.',
  lanes: type === 'v128' ? 'independent' : 'scalar',
  run: ({ a, b, c }) => (wrap(32, c) === 0n ? b : a),
}));

/** On the stack it is no instruction at all. */
export const copy = family([valueTypes], (type) => ({
  asm: 'local.copy {d}, {a}',
  operands: { d: def(classes[type]), a: use(classes[type]) },
  doc: 'Copies a local.',
  lanes: type === 'v128' ? 'independent' : 'scalar',
  run: ({ a }) => a,
}));
