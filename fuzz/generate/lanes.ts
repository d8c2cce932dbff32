/** Operations that move values between lanes. */
import { range } from '../../src/compiler/ir/lists';
import { below, broadcast, condition, operand, reinterpret, smallWhole } from './arithmetic';
import { elementOf, i32, machineScalars, splat, type Type, typed, typeOf, type Value, withLanes } from './types';
import type { Operation, Writer } from './writer';

/** Mostly the patterns that machines have instructions for. */
function randomMask({ random }: Writer, lanes: number, from: number): number[] {
  const [start, parity] = [random.int(0, 2 * from - 1), random.int(0, 1)];
  const group = random.pick([1, 2, 4]);
  const groups = range(lanes).map(() => random.int(0, 2 * from - 1));
  const pattern = random.pick<(lane: number) => number>([
    () => start,
    (lane) => lane + start,
    (lane) => (lane + (from >> 1)) % from,
    (lane) => (lane + start) % from,
    (lane) => 2 * from * lanes + from - 1 - lane,
    (lane) => lane ^ random.pick([group]),
    (lane) => (lane >> 1) + (lane & 1) * from + parity * (from >> 1),
    (lane) => 2 * lane + parity,
    (lane) => 3 * lane + parity,
    (lane) => lane + random.int(0, 1) * from,
    (lane) => groups[Math.floor(lane / group)] * group + (lane % group),
    (lane) => groups[lane] % from,
    (lane) => (lane & ~3) + (groups[lane & 3] & 3) + (groups[lane & 3] & 4 ? from : 0),
  ]);
  return range(lanes).map((lane) => pattern(lane) % (2 * from));
}

function shuffle(w: Writer, a: Value, b: Value, mask: readonly (number | 'poison')[]): Value {
  const lanes = mask.map((source) => `i32 ${source}`).join(', ');
  return w.emit(
    withLanes(a.type, mask.length),
    `shufflevector ${typed(a)}, ${typed(b)}, <${mask.length} x i32> <${lanes}>`,
  );
}

function vectorOf(w: Writer, element: Type): Type | undefined {
  const model = w.anyType(({ lanes }) => lanes > 0);
  return model && withLanes(element, model.lanes);
}

const anyShuffle: Operation = (w, type) => {
  const from = type.lanes > 0 && w.random.chance(0.7) ? type : vectorOf(w, type);
  if (!from || type.lanes === 0) return undefined;
  const [a, b] = [w.value(from), w.random.chance(0.1) ? splat(from, 0) : operand(w, from)];
  return w.result([a, b], () => shuffle(w, a, b, randomMask(w, type.lanes, from.lanes)));
};

/** Lanes that the mask leaves poison are replaced before anything can see them. */
const partialShuffle: Operation = (w, type) => {
  if (type.lanes < 2) return undefined;
  const [a, b] = [w.value(type), w.value(type)];
  const isFree = range(type.lanes).map(() => w.random.chance(0.4));
  return w.result([a, b], () => {
    const partial = shuffle(
      w,
      a,
      b,
      randomMask(w, type.lanes, type.lanes).map((source, lane) => (isFree[lane] ? 'poison' : source)),
    );
    const busy = w.binary(type.isFloat ? 'fadd' : 'xor', partial, a);
    return shuffle(
      w,
      busy,
      b,
      isFree.map((free, lane) => (free ? type.lanes + lane : lane)),
    );
  });
};

function laneIndex(w: Writer, type: Type): { operands: Value[]; index(): string } {
  if (w.random.chance(0.8)) return { operands: [], index: () => `i32 ${w.random.int(0, type.lanes - 1)}` };
  const chosen = w.value(i32);
  return { operands: [chosen], index: () => typed(below(w, chosen, type.lanes)) };
}

const extract: Operation = (w, type) => {
  const from = type.lanes === 0 && vectorOf(w, type);
  if (!from) return undefined;
  const a = w.value(from);
  const { operands, index } = laneIndex(w, from);
  return w.result([a, ...operands], () => w.emit(type, `extractelement ${typed(a)}, ${index()}`));
};

const insert: Operation = (w, type) => {
  if (type.lanes === 0) return undefined;
  const [a, lane] = [operand(w, type), operand(w, elementOf(type))];
  const { operands, index } = laneIndex(w, type);
  return w.result([a, lane, ...operands], () => w.emit(type, `insertelement ${typed(a)}, ${typed(lane)}, ${index()}`));
};

/** A vector built lane by lane, from scalars or from the lanes of up to three others. */
const insertChain: Operation = (w, type) => {
  if (type.lanes === 0 || type.lanes > 8) return undefined;
  const { random } = w;
  const sources = range(random.int(1, 3)).map(() => (random.chance(0.8) ? w.value(type) : operand(w, elementOf(type))));
  const start = random.chance(0.5) ? w.value(type) : undefined;
  const order = start ? range(type.lanes).map(() => random.int(0, type.lanes - 1)) : random.shuffled(range(type.lanes));
  const laneOf = (source: Value): Value =>
    source.type === type
      ? w.emit(elementOf(type), `extractelement ${typed(source)}, i32 ${random.int(0, type.lanes - 1)}`)
      : source;
  return w.result(sources.concat(start ?? []), () =>
    order.reduce(
      (built, lane) =>
        w.emit(type, `insertelement ${typed(built)}, ${typed(laneOf(random.pick(sources)))}, i32 ${lane}`),
      start ?? { type, name: 'poison' },
    ),
  );
};

const splatScalar: Operation = (w, type) => {
  if (type.lanes === 0) return undefined;
  const scalar = w.value(elementOf(type));
  return w.result([scalar], () => broadcast(w, scalar, type.lanes));
};

const reduce: Operation = (w, type) => {
  const from = type.lanes === 0 && vectorOf(w, type);
  if (!from) return undefined;
  const [a, start] = [w.value(from), w.value(type)];
  return w.result([a, start], () => {
    if (!type.isFloat) {
      const name = w.random.pick(['add', 'add', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax']);
      return w.intrinsic(`vector.reduce.${name}`, [a], type);
    }
    const isOrdered = w.random.chance(0.5);
    const args = isOrdered ? [start, a] : [smallWhole(w, start), smallWhole(w, a)];
    const call = w.callText(`vector.reduce.fadd.${from.suffix}`, type.text, args.map(typed));
    return w.emit(type, isOrdered ? call : call.replace('call', 'call reassoc'));
  });
};

const bitcast: Operation = (w, type) => {
  const total = type.bits * (type.lanes || 1);
  const shapes = machineScalars
    .filter(({ bits }) => total % bits === 0)
    .map((element) => withLanes(element, total / element.bits));
  const choices = shapes
    .concat(total <= 128 ? [typeOf(total)] : [], total <= 32 ? [typeOf(1, total)] : [])
    .filter((from) => from !== type);
  const isPlain = type.lanes === 0 || type.bits === 1 || machineScalars.includes(elementOf(type));
  // LLVM 22's `llc` miscompiles `zext (bitcast i12 1 to <12 x i1>)`: it sets lane 8 too.
  const upsetsLlvm = type.bits === 1 && total > 8 && !Number.isInteger(Math.log2(total));
  if (choices.length === 0 || !isPlain || upsetsLlvm) return undefined;
  const known = choices.filter((from) => w.style.types.includes(from));
  const a = w.value(w.random.pick(known.length > 0 ? known : choices));
  return w.result([a], () => reinterpret(w, a, type));
};

/** Through a struct with an array in it, and a select of two such. */
const aggregate: Operation = (w, type) => {
  const [a, b, other, choice] = [
    w.value(type),
    operand(w, type),
    w.value(w.random.pick(w.style.types)),
    w.value(typeOf(1)),
  ];
  const struct = `{ ${other.type.text}, [2 x ${type.text}] }`;
  const put = (into: string, value: Value, at: string): string =>
    w.define(`insertvalue ${struct} ${into}, ${typed(value)}, ${at}`);
  return w.result([a, b, other, choice], () => {
    const first = put(put('zeroinitializer', other, '0'), a, '1, 0');
    const second = put(first, b, `1, ${w.random.int(0, 1)}`);
    const chosen = w.define(`select ${typed(choice)}, ${struct} ${first}, ${struct} ${second}`);
    return w.emit(type, `extractvalue ${struct} ${chosen}, 1, ${w.random.int(0, 1)}`);
  });
};

/** The mask intrinsics that ispc emits, which compile on every target. They read only the signs of lanes. */
const maskIntrinsic: Operation = (w, type) => {
  const lanes = type === i32 ? w.random.pick([4, 8]) : type.lanes;
  const floats = typeOf(32, lanes, true);
  if ((type !== i32 && type !== floats) || (lanes !== 4 && lanes !== 8)) return undefined;
  const [mask, a, b] = [
    w.random.chance(0.6) ? condition(w, lanes) : operand(w, typeOf(32, lanes)),
    w.value(type),
    operand(w, type),
  ];
  return w.result([mask, a, b], () => {
    const signs = typed(w.cast('bitcast', w.resize(mask, typeOf(32, lanes), true), floats));
    if (type === i32)
      return w.emit(i32, w.callText(lanes === 4 ? 'x86.sse.movmsk.ps' : 'x86.avx.movmsk.ps.256', 'i32', [signs]));
    const name = lanes === 4 ? 'x86.sse41.blendvps' : 'x86.avx.blendv.ps.256';
    return w.emit(type, w.callText(name, type.text, [typed(a), typed(b), signs]));
  });
};

export const laneOperations: readonly (readonly [number, Operation])[] = [
  [16, anyShuffle],
  [3, partialShuffle],
  [6, extract],
  [4, insert],
  [3, insertChain],
  [3, splatScalar],
  [6, reduce],
  [6, bitcast],
  [1, aggregate],
  [3, maskIntrinsic],
];
