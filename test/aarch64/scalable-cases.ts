/** Every operation on scalable vectors. */
import { bitsOf, call, conversionCases, floatCases, integerCases, reductionCases } from './cases';
import { type Case, elementOf, withElement } from './compare';

const scalable = (lanes: number, element: string): string => `<vscale x ${lanes} x ${element}>`;
const lanesOf = (type: string): number => Number(/\d+/.exec(type)[0]);
const times = (type: string, factor: number): string => scalable(lanesOf(type) * factor, elementOf(type));

/** Packed, unpacked and split. */
const integers = [scalable(16, 'i8'), scalable(4, 'i8'), scalable(2, 'i16'), scalable(8, 'i32'), scalable(2, 'i64')];
const floats = [scalable(4, 'float'), scalable(2, 'float'), scalable(4, 'double')];

const LAST = (type: string) =>
  `%v = call i64 @llvm.vscale(); %all = mul i64 %v, ${lanesOf(type)}; %last = sub i64 %all, 1`;

function laneCases(type: string): Case[] {
  const mask = withElement(type, 'i1');
  const lanes = ['0', '1', '%last', '%some'];
  const prelude = `${LAST(type)}; %some = urem i64 %word, %all`;
  const splat =
    '%e = load E, ptr %pb; %one = insertelement T poison, E %e, i64 0; %s = shufflevector T %one, T poison, V(i32) zeroinitializer';
  return [
    ...lanes.flatMap((lane): Case[] => [
      [type, elementOf(type), `${prelude}; %r = extractelement T %a, i64 ${lane}`],
      [type, 'i1', `${prelude}; %r = extractelement M %m, i64 ${lane}`],
      [type, type, `${prelude}; %e = load E, ptr %pb; %r = insertelement T %a, E %e, i64 ${lane}`],
      [type, mask, `${prelude}; %e = trunc i64 %n to i1; %r = insertelement M %m, i1 %e, i64 ${lane}`],
    ]),
    [type, type, '%r = shufflevector T %a, T poison, V(i32) zeroinitializer'],
    [type, type, `${splat}; %r = select M %m, T %s, T %a`],
    [type, type, '%e = trunc i64 %n to i1; %r = select i1 %e, T %a, T %b'],
    [type, type, `%r = ${call('vector.reverse', 'T %a')}`],
    [type, mask, `%r = ${call('vector.reverse', 'M %m')}`],
    [type, mask, `%r = ${call('get.active.lane.mask', 'i64 1', 'i64 %n')}`],
    [type, 'i32', `%r = ${call('experimental.cttz.elts', 'M %m', 'i1 false')}`],
    ...['left', 'right'].flatMap((side) =>
      [1, lanesOf(type) - 1].map(
        (count): Case => [type, type, `%r = ${call(`vector.splice.${side}`, 'T %a', 'T %b', `i32 ${count}`)}`],
      ),
    ),
    [type, times(type, 2), `%r = ${call('vector.interleave2', 'T %a', 'T %b')}`],
    [
      type,
      times(type, 2),
      `%x = ${call('vector.insert', 'R zeroinitializer', 'T %a', `i64 ${lanesOf(type)}`)}; %r = freeze R %x`,
    ],
    ...[0, 1].map((member): Case => {
      const whole = times(type, 2);
      const split = `%x = load ${whole}, ptr %pa; %y = call {T, T} @llvm.vector.deinterleave2(${whole} %x)`;
      return [
        type,
        type,
        `${split}; ${member ? `store ${whole} %x, ptr %out; ` : ''}%r = extractvalue {T, T} %y, ${member}`,
      ];
    }),
    [type, `<2 x ${elementOf(type)}>`, `%r = ${call('vector.extract', 'T %a', 'i64 0')}`],
    [type, type, `%x = load <2 x E>, ptr %pb; %r = ${call('vector.insert', 'T %a', '<2 x E> %x', 'i64 0')}`],
  ];
}

export function memoryCases(type: string): Case[] {
  const indexed = (base: string) => [
    `%i = and V(i8) %bytes, #31; %p = getelementptr E, ptr ${base}, V(i8) %i`,
    `%i = and V(i8) %bytes, #31; %j = zext V(i8) %i to V(i64); %p = getelementptr E, ptr ${base}, V(i64) %j`,
    `%i = and V(i8) %bytes, #31; %j = zext V(i8) %i to V(i32); %p = getelementptr i8, ptr ${base}, V(i32) %j`,
    `%i = call V(i64) @llvm.stepvector(); %p = getelementptr [3 x E], ptr ${base}, V(i64) %i, i64 1`,
    `%i = call V(i64) @llvm.stepvector(); %q = getelementptr E, ptr ${base}, V(i64) %i; %p = getelementptr E, V(ptr) %q, i64 %n`,
  ];
  return [
    ...['T %b', 'T zeroinitializer'].map(
      (off): Case => [type, type, `%r = ${call('masked.load', 'ptr %pc', 'M %m', off)}`],
    ),
    [type, 'void', '%p = getelementptr E, ptr %out, i64 %n; call void @llvm.masked.store(T %a, ptr %p, M %m)'],
    [type, type, '%p = getelementptr T, ptr %in, i64 %n; %r = load T, ptr %p'],
    [type, type, '%s = alloca T, align 16; store volatile T %a, ptr %s; %r = load volatile T, ptr %s'],
    ...indexed('%pb').map(
      (pointers): Case => [type, type, `${pointers}; %r = ${call('masked.gather', 'V(ptr) %p', 'M %m', 'T %c')}`],
    ),
    ...indexed('%out').map(
      (pointers): Case => [type, 'void', `${pointers}; call void @llvm.masked.scatter(T %a, V(ptr) %p, M %m)`],
    ),
  ];
}

/** Only the total of a partial reduction is defined. */
function partialSums(type: string, element: string): Case[] {
  const sum = scalable(128 / bitsOf(element), element);
  const total = `%s = load ${sum}, ptr %pc; %p = call ${sum} @llvm.vector.partial.reduce.add(${sum} %s, V(${element}) %t); %r = call R @llvm.vector.reduce.add(${sum} %p)`;
  const W = `V(${element})`;
  return ['sext', 'zext'].flatMap((ext) =>
    [
      `%t = mul ${W} %x, %y`,
      `%t = ${ext} T %c to ${W}`,
      `%d = sub ${W} %x, %y; %t = call ${W} @llvm.abs(${W} %d, i1 false)`,
      `%u = mul ${W} %x, %y; %t = select M %m, ${W} %u, ${W} #0`,
      `%d = sub ${W} %x, %y; %u = call ${W} @llvm.abs(${W} %d, i1 false); %t = select M %m, ${W} %u, ${W} #0`,
    ].map((terms): Case => [type, element, `%x = ${ext} T %a to ${W}; %y = ${ext} T %b to ${W}; ${terms}; ${total}`]),
  );
}

function structures(count: number): Case[] {
  const type = scalable(4, 'i32');
  const whole = times(type, count);
  const members = ['T %a', 'T %b', 'T %c', 'T %a'].slice(0, count);
  const struct = `{${members.map(() => 'T').join(', ')}}`;
  const split = (source: string) =>
    `%y = call ${struct} @llvm.vector.deinterleave${count}(${whole} ${source}); %r = extractvalue ${struct} %y, ${count - 1}`;
  const joined = `call ${whole} @llvm.vector.interleave${count}(${members.join(', ')})`;
  return [
    [type, whole, `%r = ${joined}`],
    [type, type, `%x = load ${whole}, ptr %pa; ${split('%x')}`],
    [type, type, `%x = ${joined}; ${split('%x')}`],
  ];
}

const sequences = integers.flatMap((type) =>
  ['%r = add T %i, #3', '%x = mul T %i, #20; %r = add T %x, #-100', '%r = shl T %i, #2'].map(
    (body): Case => [type, type, `%i = call T @llvm.stepvector(); ${body}`],
  ),
);

const lengths = [1, 2, 6, 16, -4, -16, 100, 4096].flatMap((multiple) =>
  ['%r = mul T %v, #K', '%x = mul T %v, #K; %r = add T %a, %x', '%x = mul T %v, #K; %r = sub T %a, %x'].flatMap(
    (body) =>
      ['i32', 'i64'].map(
        (type): Case => [type, type, `%v = call T @llvm.vscale(); ${body.replace('K', String(multiple))}`],
      ),
  ),
);

const types = [...integers, ...floats];

export const scalableCases: Case[] = [
  ...integers.flatMap(integerCases),
  ...floats.flatMap(floatCases),
  ...types.flatMap((type) => [conversionCases, reductionCases, laneCases, memoryCases].flatMap((make) => make(type))),
  ...partialSums(scalable(16, 'i8'), 'i32'),
  ...partialSums(scalable(16, 'i8'), 'i64'),
  ...partialSums(scalable(8, 'i16'), 'i64'),
  ...partialSums(scalable(8, 'i16'), 'i32'),
  ...[3, 4].flatMap(structures),
  ...sequences,
  ...integers.flatMap((type) =>
    ['scmp', 'ucmp'].map((name): Case => [type, withElement(type, 'i16'), `%r = ${call(name, 'T %a', 'T %b')}`]),
  ),
  ...lengths,
];
