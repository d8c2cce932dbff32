/** Computations that reach the targets' patterns and the scalable lowering. `compare.ts` explains the notation. */
import { floatPredicates, intPredicates } from '../../src/compiler/ir/opcodes';
import { type Case, elementOf, withElement } from './compare';

export const bitsOf = (type: string): number =>
  ({ float: 32, double: 64 })[elementOf(type)] ?? Number(elementOf(type).slice(1));

const same = (type: string, bodies: readonly string[]): Case[] => bodies.map((body) => [type, type, body]);
export const call = (name: string, ...args: string[]): string => `call R @llvm.${name}(${args.join(', ')})`;
const merged = (operation: string): string => `%x = ${operation}; %r = select M %m, T %x, T %a`;

export function integerCases(type: string): Case[] {
  const bits = bitsOf(type);
  const arithmetic = ['add', 'sub', 'mul', 'and', 'or', 'xor'];
  const intrinsics = ['smin', 'smax', 'umin', 'umax', 'sadd.sat', 'uadd.sat', 'ssub.sat', 'usub.sat'];
  const tests = intPredicates.flatMap((test) =>
    ['%b', '#0', '#-1', '#3'].map((other) => `icmp ${test} T %a, ${other}`),
  );
  return [
    ...same(type, [
      ...arithmetic.flatMap((op) => [
        ...['%a, %b', '%a, #3', '%a, #-7', '#100, %a'].map((operands) => `%r = ${op} T ${operands}`),
        ...[
          'shl T %b, #3',
          'lshr T %b, #2',
          'ashr T %b, #5',
          'mul T %b, %c',
          'xor T %b, #-1',
          'select M %m, T %b, T #0',
        ].map((inner) => `%x = ${inner}; %r = ${op} T %a, %x`),
        merged(`${op} T %b, %a`),
      ]),
      ...intrinsics.flatMap((name) => ['%b', '#-5'].map((other) => `%r = ${call(name, 'T %a', `T ${other}`)}`)),
      ...['shl', 'lshr', 'ashr'].map((op) => `%x = and T %b, #${bits - 1}; %r = ${op} T %a, %x`),
      ...['sdiv', 'udiv', 'srem', 'urem'].flatMap((op) => [
        `%x = lshr T %b, #1; %y = or T %x, #1; %r = ${op} T %a, %y`,
        ...['#7', '#8', '#-4'].map((divisor) => `%r = ${op} T %a, ${divisor}`),
      ]),
      ...['abs', 'ctlz', 'cttz'].map((name) => `%r = ${call(name, 'T %a', 'i1 false')}`),
      ...['ctpop', 'bitreverse', ...(bits > 8 ? ['bswap'] : [])].map((name) => `%r = ${call(name, 'T %a')}`),
      ...['fshl', 'fshr'].flatMap((name) =>
        ['T %b, T %c', 'T %b, T #3', 'T %a, T %c'].map((rest) => `%r = ${call(name, 'T %a', rest)}`),
      ),
      ...['smax smin', 'umax umin'].map((names) => {
        const [high, low] = names.split(' ').map((name) => call(name, 'T %a', 'T %b'));
        return `%x = ${high}; %y = ${low}; %r = sub T %x, %y`;
      }),
      ...['T %a, T %b', 'T #1, T #0', 'T #0, T #-1', 'T %a, T #1', 'T #-1, T %a'].map(
        (sides) => `%r = select M %m, ${sides}`,
      ),
      ...['add T %a, #1', 'sub T #0, %a', 'xor T %b, #-1', call('abs', 'T %b', 'i1 false')].map(merged),
      `%p = mul T %b, %c; ${merged('sub T %a, %p')}`,
      '%x = lshr T %a, #2; %r = and T %x, #15',
      '%x = shl T %a, #2; %r = ashr T %x, #5',
      ...['and', 'or', 'xor'].map(
        (op) =>
          `%x = icmp slt T %a, %b; %y = icmp ugt T %c, #2; %z = ${op} M %x, %y; %w = ${op} M %z, %m; %r = select M %w, T %a, T %c`,
      ),
    ]),
    ...tests.map((test): Case => [type, withElement(type, 'i1'), `%r = ${test}`]),
  ];
}

export function floatCases(type: string): Case[] {
  // Neither side promises which zero is the smaller, or what a signalling NaN gives.
  const extreme = (name: string) => `%x = fadd T %a, #0.0; %y = fadd T %b, #0.0; %r = ${call(name, 'T %x', 'T %y')}`;
  return [
    ...same(type, [
      ...['fadd', 'fsub', 'fmul', 'fdiv'].flatMap((op) => [
        ...['%a, %b', '%a, #2.5', '#1000.25, %a'].map((operands) => `%r = ${op} T ${operands}`),
        merged(`${op} T %b, %a`),
      ]),
      ...['fabs', 'sqrt', 'floor', 'ceil', 'trunc', 'round', 'roundeven', 'rint'].map(
        (name) => `%r = ${call(name, 'T %a')}`,
      ),
      ...['minnum', 'maxnum', 'minimum', 'maximum'].map(extreme),
      `%r = ${call('copysign', 'T %a', 'T %b')}`,
      `%x = fsub T %a, %b; %r = ${call('fabs', 'T %x')}`,
      ...['T %a, T %b, T %c', 'T %x, T %b, T %c', 'T %b, T %c, T %x', 'T %x, T %b, T %x'].map(
        (operands) => `%x = fneg T %a; %r = ${call('fma', operands)}`,
      ),
      merged(call('fma', 'T %b, T %c, T %a')),
      '%x = select M %m, T %b, T #-0.0; %r = fadd T %a, %x',
      '%x = fcmp olt T %a, %b; %y = fcmp ugt T %b, %c; %z = or M %x, %y; %r = select M %z, T %a, T %c',
    ]),
    ...floatPredicates.flatMap((test) =>
      ['%b', '#0.0'].map((other): Case => [type, withElement(type, 'i1'), `%r = fcmp ${test} T %a, ${other}`]),
    ),
  ];
}

function conversions(type: string, to: string): string[] {
  const [fromFloat, toFloat] = [type, to].map((side) => elementOf(side)[0] !== 'i');
  const widens = bitsOf(to) > bitsOf(type);
  if (fromFloat && toFloat) return [`%r = ${widens ? 'fpext' : 'fptrunc'} T %a to R`];
  if (toFloat) return ['sitofp', 'uitofp'].map((op) => `%r = ${op} T %a to R`);
  if (fromFloat) {
    const clamped = (low: string) =>
      `%big = fcmp oge T %a, #${low}; %x = select M %big, T %a, T #${low}; %small = fcmp ole T %x, #100.0; %y = select M %small, T %x, T #100.0`;
    return [`${clamped('-100.0')}; %r = fptosi T %y to R`, `${clamped('0.0')}; %r = fptoui T %y to R`];
  }
  if (widens) {
    return ['sext', 'zext'].flatMap((ext) => [
      `%x = add T %a, %b; %r = ${ext} T %x to R`,
      `%r = ${ext} M %m to R`,
      ...['add R %x, %y', 'sub R %x, %y', 'mul R %x, %y', 'mul R %x, #5', 'shl R %x, #2'].map(
        (op) => `%x = ${ext} T %a to R; %y = ${ext} T %b to R; %z = ${op}; %w = ${ext} T %c to R; %r = sub R %w, %z`,
      ),
    ]);
  }
  const limit = 2 ** (bitsOf(to) - 1);
  const clamp = (low: number, high: number) =>
    `%y = call T @llvm.smax(T %a, T #${low}); %x = call T @llvm.smin(T %y, T #${high})`;
  return [
    '%x = add T %a, %b',
    '%x = lshr T %a, #3',
    `%x = ashr T %a, #${bitsOf(to)}`,
    clamp(-limit, limit - 1),
    clamp(0, 2 * limit - 1),
    `%x = call T @llvm.umin(T %a, T #${2 * limit - 1})`,
  ].map((wide) => `${wide}; %r = trunc T %x to R`);
}

export function conversionCases(type: string): Case[] {
  return ['i8', 'i16', 'i32', 'i64', 'float', 'double']
    .map((element) => withElement(type, element))
    .filter((to) => to !== type)
    .flatMap((to) => conversions(type, to).map((body): Case => [type, to, body]));
}

export function reductionCases(type: string): Case[] {
  const element = elementOf(type);
  const reduce = (name: string, ...args: string[]) => `%r = ${call(`vector.reduce.${name}`, ...args)}`;
  const ofMasks = ['or', 'and', 'xor'].map((name): Case => [type, 'i1', reduce(name, 'M %m')]);
  const bodies =
    element[0] === 'i'
      ? ['add', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax'].flatMap((name) => [
          reduce(name, 'T %a'),
          `%x = select M %m, T %a, T #0; ${reduce(name, 'T %x')}`,
        ])
      : [
          reduce('fadd', 'E 1.5', 'T %a'),
          `%x = select M %m, T %a, T #-0.0; ${reduce('fadd', 'E -0.0', 'T %x')}`,
          `%x = sitofp V(i8) %bytes to T; ${reduce('fadd', 'E 1.5', 'T %x').replace('call', 'call reassoc')}`,
          ...['fmin', 'fmax'].map((name) => `%x = fadd T %a, #0.0; ${reduce(name, 'T %x')}`),
        ];
  return [...ofMasks, ...bodies.map((body): Case => [type, element, body])];
}
