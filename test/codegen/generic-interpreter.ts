/** Runs generic code as `generic/operations.ts` defines it. Whatever that leaves open holds noise. */
import { joinLanes, splitLanes } from '../../src/compiler/codegen/lanes';
import * as exact from '../../src/compiler/ir/arithmetic';
import { range } from '../../src/compiler/ir/lists';

const NOISE = 0x9e3779b97f4a7c15n;
const formatOf = ({ laneBits }) => (laneBits === 32 ? 'float' : 'double');
const rounding = (mode) => (format, a) => exact.floatRound(format, a, mode);

const floatOperations = {
  fadd: exact.floatAdd,
  fsub: exact.floatSub,
  fmul: exact.floatMul,
  fdiv: exact.floatDiv,
  sqrt: exact.floatSqrt,
  fma: exact.floatFma,
  minimum: exact.floatMinimum,
  maximum: exact.floatMaximum,
  floor: rounding('down'),
  ceil: rounding('up'),
  ftrunc: rounding('zero'),
  rint: rounding('even'),
};

/** They take unsigned lanes of `bits`. */
function intOperations(bits: number) {
  const signed = (a) => BigInt.asIntN(bits, a);
  const width = BigInt(bits);
  return {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
    sdiv: (a, b) => (b ? signed(a) / signed(b) : NOISE),
    udiv: (a, b) => (b ? a / b : NOISE),
    shl: (a, b) => (b < width ? a << b : NOISE),
    lshr: (a, b) => (b < width ? a >> b : NOISE),
    ashr: (a, b) => (b < width ? signed(a) >> b : NOISE),
    'mulh.s': (a, b) => (signed(a) * signed(b)) >> width,
    'mulh.u': (a, b) => (a * b) >> width,
    bswap: (a) => exact.reversePieces(bits, a, 8),
    bitreverse: (a) => exact.reversePieces(bits, a, 1),
  };
}

function compareInts(predicate: string, bits: number, ...sides: bigint[]): boolean {
  const [a, b] = predicate[0] === 's' ? sides.map((side) => BigInt.asIntN(bits, side)) : sides;
  return { eq: a === b, ne: a !== b, lt: a < b, le: a <= b, gt: a > b, ge: a >= b }[predicate.slice(-2)];
}

function toInt(format, a: bigint, bits: number, isSigned = true): bigint {
  const whole = exact.floatToInt(format, a);
  return whole !== undefined && (isSigned ? BigInt.asIntN : BigInt.asUintN)(bits, whole) === whole ? whole : NOISE;
}

/** The C library and libgcc. `args` are registers, and the result is all of its bits. */
function library(name: string, args: bigint[]): bigint {
  const [x, y] = [args.slice(0, 2), args.slice(2)].map((words) => joinLanes(words, 32));
  const { sdiv, udiv } = intOperations(64);
  const format = name.includes('sf') || /^[a-z]+f$/.test(name) ? 'float' : 'double';
  if (/^__u?(div|mod)di3$/.test(name)) {
    const quotient = (name[2] === 'u' ? udiv : sdiv)(x, y);
    return name.includes('div') ? quotient : x - quotient * y;
  }
  if (name.startsWith('__float')) return exact.intToFloat(format, name.includes('un') ? x : BigInt.asIntN(64, x));
  if (name.startsWith('__fix')) return toInt(format, args[0], 64, !name.includes('uns'));
  return floatOperations[name.replace(/f$/, '').replace('trunc', 'ftrunc')](format, ...args);
}

/** `registers` are the arguments. The stack takes the last quarter of `memory`. */
export function runGeneric({ machine, nodes }, memory: Buffer, registers: bigint[], vscale: number): void {
  const values = new Map();
  const slots = new Map();
  let stack = (memory.length * 3) / 4;
  const countOf = ({ lanes, isScalable }) => lanes * (isScalable ? vscale : 1);
  const load = (address, bytes: number) =>
    joinLanes([...memory.subarray(Number(address), Number(address) + bytes)].map(BigInt), 8);
  const store = (address, bytes: number, value: bigint) =>
    memory.set(splitLanes(value, 8, bytes).map(Number), Number(address));

  /** Gives the lanes of the result, of which a scalar has one. */
  function evaluate(node): bigint[] {
    const { op, type, inputs, immediate, predicate, bytes } = node;
    const lanes = inputs.map((input) => values.get(input));
    const [a, b, c, d] = lanes;
    const from = inputs[0]?.type;
    const count = countOf(type);
    const each = (lane) => range(count).map(lane);
    const across = (compute) => each((lane) => compute(...lanes.map((input) => input[lane])));
    const truth = (holds) => (holds ? (type.isVector ? -1n : 1n) : 0n);
    const signed = (lane) => BigInt.asIntN(from.laneBits, lane);
    const extended = (value) => (node.signed ? BigInt.asIntN(8 * bytes, value) : value);
    const scattered = (base, indices, lane) =>
      BigInt.asUintN(base.type.bits, values.get(base)[0] + values.get(indices)[lane] * BigInt(immediate));
    const ints = intOperations(type.laneBits);

    if (ints[op]) return across(ints[op]);
    if (floatOperations[op]) return across((...floats) => floatOperations[op](formatOf(type), ...floats));
    switch (op) {
      case 'undefined':
        return each((lane) => NOISE >> BigInt(lane % 32));
      case 'constant':
        return each((lane) => splitLanes(node.bits, type.laneBits, type.lanes)[lane % type.lanes]);
      case 'register':
        return splitLanes(registers[node.reg], type.laneBits, count);
      case 'slot':
        if (!slots.has(node.slot)) {
          slots.set(node.slot, BigInt(stack));
          stack += node.slot.bytes * (node.slot.scalable ? vscale : 1);
        }
        return [slots.get(node.slot)];
      case 'bitcast':
        return splitLanes(joinLanes(a, from.laneBits), type.laneBits, count);
      case 'shl.immediate':
      case 'lshr.immediate':
        return across((lane) => ints[op.split('.')[0]](lane, BigInt(immediate)));
      case 'icmp':
        return across((x, y) => truth(compareInts(predicate, from.laneBits, x, y)));
      case 'fcmp':
        return across((x, y) => truth(exact.floatCompare(predicate, formatOf(from), x, y)));
      case 'select':
      case 'blend':
        return across((on, x, y) => (on ? x : y));
      case 'sext':
      case 'zext':
        return across((lane) => (op === 'sext' ? BigInt.asIntN : BigInt.asUintN)(immediate, lane));
      case 'sitofp':
      case 'sitofp.narrow':
      case 'uitofp.narrow':
        return lanes.flat().map((lane) => exact.intToFloat(formatOf(type), op[0] === 's' ? signed(lane) : lane));
      case 'fptosi':
        return across((lane) => toInt(formatOf(from), lane, type.laneBits));
      case 'fpext':
      case 'fptrunc':
        return each((lane) => exact.floatConvert(formatOf(from), formatOf(type), lanes.flat()[immediate + lane]));
      case 'widen.s':
        return a
          .slice(0)
          .splice(immediate * (type.isScalable ? vscale : 1), count)
          .map(signed);
      case 'widen.u':
        return a.slice(0).splice(immediate * (type.isScalable ? vscale : 1), count);
      case 'trunc':
      case 'narrow':
      case 'concat':
        return lanes.flat();
      case 'half.low':
        return a.slice(0, count);
      case 'half.high':
        return a.slice(count);
      case 'splat':
        return each(() => a[0]);
      case 'extract':
        return [a[immediate]];
      case 'insert':
        return a.with(immediate, b[0]);
      case 'shuffle':
        return node.mask.map((lane) => lanes.flat()[lane] ?? NOISE);
      case 'mask.any':
        return [truth(a.includes(1n))];
      case 'mask.first':
        return [a[0]];
      case 'mask.count':
        return [BigInt(a.filter(Boolean).length)];
      case 'mask.while':
        return each((lane) => truth(a[0] + BigInt(lane) < b[0]));
      case 'mask.before':
        return each((lane) => truth(!a.slice(0, lane + 1).includes(1n)));
      case 'vscale':
        return [BigInt(vscale * immediate)];
      case 'index':
        return each((lane) => a[0] + BigInt(lane) * b[0]);
      case 'extract.last':
        return [b[a.lastIndexOf(1n)] ?? NOISE];
      case 'reverse':
        return a.toReversed();
      case 'splice':
        return (a.includes(1n) ? b.slice(a.indexOf(1n), a.lastIndexOf(1n) + 1) : []).concat(c).slice(0, count);
      case 'zip.low':
      case 'zip.high':
        return each((lane) => lane + (op === 'zip.low' ? 0 : count)).map((at) => lanes[at % 2][at >> 1]);
      case 'unzip.even':
      case 'unzip.odd':
        return lanes.flat().filter((_, lane) => lane % 2 === +(op === 'unzip.odd'));
      case 'reduce.fadd.ordered':
        return [a.reduce((sum, lane) => exact.floatAdd(formatOf(type), sum, lane), b[0])];
      case 'load':
        return splitLanes(extended(load(a[0], bytes)), type.laneBits, count);
      case 'masked.load':
        return each((lane) => (b[lane] ? extended(load(a[0] + BigInt(lane * bytes), bytes)) : 0n));
      case 'gather':
        return each((lane) => (c[lane] ? extended(load(scattered(inputs[0], inputs[1], lane), bytes)) : d[lane]));
      case 'load.members':
        return splitLanes(load(a[0], (count * immediate * type.laneBits) / 8), type.laneBits, count * immediate);
      case 'member': {
        const [{ immediate: members }] = inputs;
        return a.filter((_, lane) => lane % members === immediate);
      }
      case 'store':
        store(b[0], bytes, joinLanes(a, from.laneBits));
        return [];
      case 'masked.store':
        for (const [lane, value] of a.entries()) if (c[lane]) store(b[0] + BigInt(lane * bytes), bytes, value);
        return [];
      case 'scatter':
        for (const [lane, value] of a.entries())
          if (d[lane]) store(scattered(inputs[1], inputs[2], lane), bytes, value);
        return [];
      case 'store.members': {
        const mixed = a.flatMap((_, lane) => lanes.slice(0, -1).map((member) => member[lane]));
        store(lanes.at(-1)[0], (from.laneBits / 8) * mixed.length, joinLanes(mixed, from.laneBits));
        return [];
      }
      case 'call': {
        const result = library(node.symbol.name, lanes.flat());
        registers = [result, result >> 32n];
        return [];
      }
      default:
        throw new Error(`No toy has ${op}`);
    }
  }

  for (let block = machine.entry, previous = block; ; ) {
    const edge = block.predecessors.indexOf(previous);
    const phis = nodes[block.id].filter(({ op }) => op === 'phi');
    for (const [phi, value] of phis.map((phi) => [phi, values.get(phi.inputs[edge])])) values.set(phi, value);
    for (const node of nodes[block.id].slice(phis.length, -1)) {
      const { laneBits } = node.type;
      values.set(
        node,
        evaluate(node).map((lane) => (laneBits ? BigInt.asUintN(laneBits, lane) : lane)),
      );
    }
    const { op, inputs, targets } = nodes[block.id].at(-1);
    if (op === 'return') return;
    [previous, block] = [block, targets[op === 'branch' && !values.get(inputs[0])[0] ? 1 : 0]];
  }
}
