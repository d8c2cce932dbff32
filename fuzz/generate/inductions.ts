/** Loops that only count, with any start, step and test. They try trip counts, last values, peeling and unrolling. */
import { below, operand } from './arithmetic';
import { i8, i16, i32, i64, splat, type Type, typed, type Value } from './types';
import type { Operation, Writer } from './writer';

interface Counting {
  readonly start: Value;
  readonly bound: Value;
  readonly step: number;
  readonly predicate: string;
  readonly flags: string;
}

/** Ends within 256 trips, and wraps only where it has no flag against that. */
function counting(w: Writer, type: Type, a: Value, b: Value): Counting {
  const { random } = w;
  // An odd step reaches every byte.
  if (type === i8 && random.chance(0.4))
    return { start: a, bound: b, step: random.pick([1, -1, 3, -7]), predicate: 'ne', flags: '' };
  const isSigned = random.chance(0.6);
  const top = 1n << BigInt(isSigned ? type.bits - 1 : type.bits);
  const centre = random.pick([isSigned ? -16n : 8n, 8n, top - 40n, isSigned ? 8n - top : (top >> 1n) - 16n]);
  const near = (value: Value): Value =>
    random.chance(0.4) ? splat(type, centre + BigInt(random.int(0, 31))) : w.binary('add', below(w, value, 32), centre);
  const step = random.pick([1, 1, 1, 2, 3, 4, 7]) * random.pick([1, 1, -1]);
  const predicate = `${isSigned ? 's' : 'u'}${step > 0 ? 'l' : 'g'}${random.pick(['t', 'e'])}`;
  return { start: near(a), bound: near(b), step, predicate, flags: isSigned && random.chance(0.6) ? ' nsw' : '' };
}

export const inductionLoop: Operation = (w, type) => {
  if (type.isFloat || type.lanes > 0 || type.bits < 8) return undefined;
  const { random, unit } = w;
  const counterType = random.pick([i8, i16, i32, i32, i64]);
  const [a, b, initial, addend] = [
    operand(w, counterType),
    operand(w, counterType),
    operand(w, type),
    operand(w, type),
  ];
  const [header, end] = [unit.fresh('%count'), unit.fresh('%end')];
  const write = (): Value => {
    const { start, bound, step, predicate, flags } = counting(w, counterType, a, b);
    const before = w.block;
    w.line(`br label ${header}`);
    w.label(header);
    const phi = w.gap();
    const counter = { type: counterType, name: unit.fresh('%phi') };
    const sum = { type, name: unit.fresh('%phi') };
    const next = w.binary(`add${flags}`, counter, step);
    const widened = w.resize(random.pick([counter, next]), type, random.chance(0.5));
    const nextSum = random.pick([
      () => w.binary('add', sum, addend),
      () => w.binary(random.pick(['add', 'sub']), sum, widened),
      () => w.binary('add', sum, w.binary('mul', widened, random.pick([addend, widened]))),
      () => w.binary(random.pick(['xor', 'mul']), sum, addend),
      () => w.binary('sub', addend, sum),
      () => w.binary('add', widened, addend),
    ])();
    phi(`${counter.name} = phi ${counterType.text} [ ${start.name}, ${before} ], [ ${next.name}, ${header} ]`);
    phi(`${sum.name} = phi ${type.text} [ ${initial.name}, ${before} ], [ ${nextSum.name}, ${header} ]`);
    // With a flag, the step past the last test must not wrap either.
    const tested = flags ? next : random.pick([counter, next]);
    w.line(`br ${typed(w.compare(predicate, tested, bound))}, label ${header}, label ${end}`);
    w.label(end);
    return w.binary('xor', random.pick([sum, nextSum]), widened);
  };
  const result = w.step(write, ({ name }) => [
    { lines: [`  br label ${end}`, `${end.slice(1)}:`], aliases: { [name]: initial.name } },
  ]);
  w.values.push(result);
  return result;
};
