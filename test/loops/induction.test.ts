import { describe, expect, test } from 'vitest';
import { greater, lesser } from '../../src/compiler/analysis/induction/bounds';
import { wrapNumber } from '../../src/compiler/analysis/induction/expression';
import { intPredicates } from '../../src/compiler/ir/opcodes';
import { analyse, show } from './support';

function loopOf({ type = 'i32', guard = 'true', start = '0', step, test, body = '', attributes = '' }) {
  return analyse(`
    define void @f(ptr %a, ${type} %n, ${type} %m) ${attributes} {
    entry:
      %guard = ${guard === 'true' ? 'icmp eq i1 0, 0' : guard}
      br i1 %guard, label %loop, label %done
    loop:
      %i = phi ${type} [ ${start}, %entry ], [ %next, %loop ]
      ${body}
      %next = ${step}
      %more = ${test}
      br i1 %more, label %loop, label %done
    done:
      ret void
    }`);
}

const signed = { guard: 'icmp sgt i32 %n, 0', step: 'add nsw i32 %i, 1', test: 'icmp slt i32 %next, %n' };
const unsigned = { guard: 'icmp ne i32 %n, 0', step: 'add i32 %i, 1', test: 'icmp ult i32 %next, %n' };

describe('trip counts', () => {
  test.each([
    ['n', signed],
    ['max(n, 1)', { ...signed, guard: 'true' }],
    ['u32(n)', unsigned],
    ['n - m', { ...signed, guard: 'icmp slt i32 %m, %n', start: '%m' }],
    ['n + 1', { guard: 'icmp sge i32 %n, 0', start: '%n', step: 'add nsw i32 %i, -1', test: 'icmp sge i32 %next, 0' }],
    ['((n - 1) / 3) + 1', { ...signed, step: 'add nsw i32 %i, 3' }],
    ['n', { ...signed, test: 'icmp ne i32 %next, %n' }],
    ['u32(n) + 1', { ...unsigned, test: 'icmp ule i32 %next, %n', attributes: 'mustprogress' }],
    [undefined, { ...unsigned, test: 'icmp ule i32 %next, %n' }],
    [undefined, { ...unsigned, step: 'add i32 %i, 2', test: 'icmp ne i32 %next, 7' }],
  ])('%s', (trips, shape) => {
    const { evolution, loop } = loopOf(shape);
    expect(show(evolution.tripCount(loop).backEdges?.plus(1n))).toBe(trips);
  });

  test('a pointer that walks to an end', () => {
    const { evolution, loop } = analyse(`
      define void @f(ptr %a, i32 %n) {
      entry:
        %end = getelementptr inbounds i16, ptr %a, i32 %n
        br label %loop
      loop:
        %p = phi ptr [ %a, %entry ], [ %next, %loop ]
        %next = getelementptr inbounds i8, ptr %p, i64 2
        %more = icmp ne ptr %next, %end
        br i1 %more, label %loop, label %done
      done:
        ret void
      }`);
    expect(show(evolution.tripCount(loop).backEdges)).toBe('n - 1');
  });

  test('a bound that is loaded inside a loop that cannot change it', () => {
    const { evolution, loop } = loopOf({ ...signed, body: '%k = load i32, ptr %a', test: 'icmp slt i32 %next, %k' });
    expect(show(evolution.tripCount(loop).backEdges)).toBe('max(k, 1) - 1');
  });
});

describe('addresses', () => {
  const index = (extension, ...lines) =>
    `${lines.join('\n')}\n%wide = ${extension} i32 %x to i64\n%p = getelementptr inbounds i32, ptr %a, i64 %wide`;
  test.each([
    ['a + 4', '8', signed, index('sext', '%twice = mul nsw i32 %i, 2', '%x = add nsw i32 %twice, 1')],
    ['a + 4', '8', signed, index('zext nneg', '%twice = shl nuw nsw i32 %i, 1', '%x = or disjoint i32 %twice, 1')],
    ['a + 4*m', '4*n', signed, index('sext', '%row = mul nsw i32 %i, %n', '%x = add nsw i32 %row, %m')],
    ['a + 4', '4', unsigned, index('zext', '%x = add i32 %i, 1')],
    [
      'a + 4',
      '4',
      signed,
      index('sext', '%x = phi i32 [ 1, %entry ], [ %ahead, %loop ]', '%ahead = add nsw i32 %i, 2'),
    ],
    [
      undefined,
      undefined,
      signed,
      index('sext', '%x = phi i32 [ 0, %entry ], [ %ahead, %loop ]', '%ahead = add nsw i32 %i, 2'),
    ],
    [undefined, undefined, unsigned, index('zext', '%x = add i32 %i, 2')],
  ])('start %s, step %s', (start, step, shape, body) => {
    const { evolution, loop, named } = loopOf({ ...shape, body });
    const recurrence = evolution.recurrenceOf(named('p'), loop);
    expect([show(recurrence?.start), show(recurrence?.step)]).toEqual([start, step]);
  });
});

function evaluate(expr, valueOfAtom) {
  const atom = (part) => {
    if (!part.operands) return valueOfAtom(part);
    const [a, b] = part.operands.map((operand) => wrapNumber(evaluate(operand, valueOfAtom), part.format));
    return { wrap: () => a, div: () => a / b, min: () => lesser(a, b), max: () => greater(a, b) }[part.kind]();
  };
  return expr.terms.reduce(
    (sum, { coefficient, factors }) => sum + factors.reduce((product, factor) => product * atom(factor), coefficient),
    expr.offset,
  );
}

// Four bits make every overflow likely.
describe('four-bit loops agree with running them', () => {
  const read = (bits, isSigned) => (isSigned ? (bits << 28) >> 28 : bits & 15);
  const holds = (predicate, a, b, width) => {
    const [x, y] = [a, b].map((side) =>
      predicate[0] === 's' ? (side << (32 - width)) >> (32 - width) : side & (2 ** width - 1),
    );
    return { eq: x === y, ne: x !== y, lt: x < y, le: x <= y, gt: x > y, ge: x >= y }[predicate.slice(-2)];
  };

  /** The counter's values, or undefined if the loop has undefined behaviour or never ends. */
  function run({ predicate, step, flag, tested, extension }, start, bound) {
    const widen = (bits) => read(bits, extension === 'sext');
    const values = [];
    for (let i = start; values.length <= 16; i = (i + step) & 15) {
      values.push(i);
      const sum = read(i, flag === 'nsw') + read(step, flag === 'nsw');
      const isPoison = flag !== '' && sum !== read(sum, flag === 'nsw');
      if (isPoison && tested === 'next') return undefined;
      if (!holds(predicate, widen(tested === 'next' ? sum : i), widen(bound), extension ? 8 : 4)) return values;
      if (isPoison) return undefined;
    }
    return undefined;
  }

  const shapes = [1, -1, 2, -2, 3, -3, 4].flatMap((step) =>
    ['', 'nsw', 'nuw'].flatMap((flag) =>
      ['i', 'next'].flatMap((tested) => ['', 'sext', 'zext'].map((extension) => ({ step, flag, tested, extension }))),
    ),
  );

  test.each(intPredicates.filter((predicate) => predicate !== 'eq'))('%s', (predicate) => {
    let checked = 0;
    for (const [index, partial] of shapes.entries()) {
      const shape = { ...partial, predicate };
      const { step, flag, tested, extension } = shape;
      for (const isGuarded of [false, true]) {
        const widen = `%x = ${extension} i4 %${tested} to i8\n%y = ${extension} i4 %n to i8`;
        const { evolution, loop, named } = loopOf({
          type: 'i4',
          start: '%m',
          guard: isGuarded ? `icmp ${predicate} i4 %m, %n` : 'true',
          step: `add ${flag} i4 %i, ${step}\n${extension && widen}`,
          test: extension ? `icmp ${predicate} i8 %x, %y` : `icmp ${predicate} i4 %${tested}, %n`,
          attributes: (index >> 1) % 2 === Number(isGuarded) ? 'mustprogress' : '',
        });
        const { backEdges, max } = evolution.tripCount(loop);
        const views = [true, false].map((isSigned) => [isSigned, evolution.exact(named('i'), isSigned, loop.header)]);
        for (let inputs = 0; inputs < 256; inputs += 3) {
          const [m, n] = [inputs & 15, inputs >> 4];
          const values = !isGuarded || holds(predicate, m, n, 4) ? run(shape, m, n) : undefined;
          if (!values) continue;
          const last = values.length - 1;
          const at = (atom) => BigInt(atom.kind === 'iteration' ? last : read({ m, n }[atom.value.name], true));
          const isRight =
            (!backEdges || (evaluate(backEdges, at) === BigInt(last) && max > last)) &&
            views.every(([isSigned, expr]) => evaluate(expr, at) === BigInt(read(values[last], isSigned)));
          if (!isRight) expect.fail(JSON.stringify({ shape, isGuarded, m, n, last, backEdges: show(backEdges) }));
          if (backEdges) checked++;
        }
      }
    }
    expect(checked).toBeGreaterThan(500);
  });
});
