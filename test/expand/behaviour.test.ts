import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasTools } from '../support/toolchain';
import { differingCases } from './harness';

const each = (items, make) => (typeof items === 'string' ? items.split(' ') : items).flatMap(make);
const maskOf = (type) => type.replace(/\w+(?=>?$)/, 'i1');
const like = (type, lane) => type.replace(/\w+(?=>?$)/, lane);
const mangle = (type) =>
  type
    .replace(/<(\d+) x (\w+)>/, 'v$1$2')
    .replace(
      /bfloat|half|float|double/,
      (name) => ({ bfloat: 'bf16', half: 'f16', float: 'f32', double: 'f64' })[name],
    );
const args = (type, count) =>
  ['a', 'b', 'c']
    .slice(0, count)
    .map((name) => `${type} %${name}`)
    .join(', ');
const call = (name, type, count, result = type) => [
  type,
  result,
  `%r = call ${result} @llvm.${name}(${args(type, count)})`,
];
const overloaded = (name, type, count) => call(`${name}.${mangle(type)}`, type, count);

const integers = [
  ...each(['i8', 'i32', 'i64', '<4 x i16>', 'i128'], (type) =>
    each('sadd uadd ssub usub smul umul', (name) => {
      const pair = `{ ${type}, ${maskOf(type)} }`;
      const body = `%p = call ${pair} @llvm.${name}.with.overflow.${mangle(type)}(${args(type, 2)})
        %r = extractvalue ${pair} %p, 0\n%o = extractvalue ${pair} %p, 1\n%z = zext ${maskOf(type)} %o to ${type}
        %q = getelementptr i8, ptr %out, i64 64\nstore ${type} %z, ptr %q`;
      return [[type, type, body]];
    }),
  ),
  ...each('scmp ucmp', (name) => [call(`${name}.i8.i32`, 'i32', 2, 'i8')]),
  ...each(['i8', 'i64', '<4 x i32>', 'i24', 'i128'], (type) => [overloaded('bitreverse', type, 1)]),
  ...each('sshl ushl', (name) => [
    ['i16', 'i16', `%n = and i16 %b, 15\n%r = call i16 @llvm.${name}.sat.i16(i16 %a, i16 %n)`],
  ]),
  ...each('i128 i72 i256', (type) => [
    ...each('udiv urem sdiv srem', (opcode) => {
      const body = `%n = add ${type} %b, 1\n%bad = icmp ult ${type} %n, 2\n%d = select i1 %bad, ${type} 7, ${type} %b`;
      return [[type, type, `${body}\n%r = ${opcode} ${type} %a, %d`]];
    }),
    ...each(type === 'i256' ? 'double' : 'float double', (to) =>
      each('sitofp uitofp', (opcode) => [[type, to, `%r = ${opcode} ${type} %a to ${to}`]]),
    ),
  ]),
  ['<2 x i128>', '<2 x i128>', '%d = or <2 x i128> %b, splat (i128 1)\n%r = udiv <2 x i128> %a, %d'],
];

const floats = [
  ...each(['float', 'double', 'half', '<4 x float>'], (type) => [
    ...each('minimum maximum', (name) => [overloaded(name, type, 2)]),
    ...each(['i8', 'i32', 'i64', ...(type[0] === '<' ? [] : ['i128'])], (lane) =>
      each('fptosi fptoui', (name) => [
        call(`${name}.sat.${mangle(like(type, lane))}.${mangle(type)}`, type, 1, like(type, lane)),
      ]),
    ),
    [type, type, `%r = frem ${type} %a, %b`],
  ]),
  ...each('float double half', (type) =>
    each([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 3, 516, 504, 0x155], (mask) => [
      [type, 'i8', `%t = call i1 @llvm.is.fpclass.${mangle(type)}(${type} %a, i32 ${mask})\n%r = zext i1 %t to i8`],
    ]),
  ),
  ...each('sin exp2 log10', (name) => [overloaded(name, '<2 x float>', 1)]),
  ...each('minimumnum maximumnum pow', (name) => [overloaded(name, 'double', 2)]),
  call('vector.reduce.fmaximum.v4f32', '<4 x float>', 1, 'float'),
  ['double', 'double', '%r = call double @llvm.powi.f64.i32(double %a, i32 -2)'],
  ...each([0, 1], (field) => [
    [
      'double',
      'double',
      `%p = call { double, double } @llvm.modf.f64(double %a)\n%r = extractvalue { double, double } %p, ${field}`,
    ],
  ]),
  [
    'double',
    'double',
    '%p = call { double, i32 } @llvm.frexp.f64.i32(double %a)\n%r = extractvalue { double, i32 } %p, 0',
  ],
];

/** Older runtimes cannot round to bfloat, so the reference adds and subtracts a number that pushes the other bits out. */
const toBfloat = (type, opcode, toDouble) => [
  type,
  'float',
  `%h = ${opcode} ${type} %a to bfloat\n%r = fpext bfloat %h to float`,
  `%d = ${toDouble} ${type} %a to double\n%bits = bitcast double %d to i64\n%field = and i64 %bits, ${2047n << 52n}
   %low = call i64 @llvm.umax.i64(i64 %field, i64 ${897n << 52n})\n%e = call i64 @llvm.umin.i64(i64 %low, i64 ${1200n << 52n})
   %bigBits = add i64 %e, ${45n << 52n}\n%big = bitcast i64 %bigBits to double\n%m = call double @llvm.fabs.f64(double %d)
   %sum = fadd double %m, %big\n%near = fsub double %sum, %big
   %signed = call double @llvm.copysign.f64(double %near, double %d)\n%r = fptrunc double %signed to float`,
];

const halves = [
  ...each(['half', '<4 x half>'], (type) => [
    ...each('fadd fmul fdiv', (opcode) => [[type, type, `%r = ${opcode} ${type} %a, %b`]]),
    ...each('fabs sqrt floor', (name) => [overloaded(name, type, 1)]),
    overloaded('copysign', type, 2),
    [type, type, `%r = fneg ${type} %a`],
    [type, like(type, 'i8'), `%t = fcmp ole ${type} %a, %b\n%r = zext ${maskOf(type)} %t to ${like(type, 'i8')}`],
    ...each('float double', (lane) => [
      [type, like(type, lane), `%r = fpext ${type} %a to ${like(type, lane)}`],
      [like(type, lane), type, `%r = fptrunc ${like(type, lane)} %a to ${type}`],
    ]),
  ]),
  ['i32', 'half', '%r = sitofp i32 %a to half'],
  ['bfloat', 'float', '%r = fpext bfloat %a to float'],
  toBfloat('float', 'fptrunc', 'fpext'),
  toBfloat('double', 'fptrunc', 'bitcast'),
  toBfloat('i32', 'sitofp', 'sitofp'),
];

const V = '<4 x i32>';
const withMask = (body) => [V, V, `%m = icmp slt ${V} %c, %b\n%q = getelementptr i8, ptr %out, i64 64\n${body}`];
const pointers = (base) => `%i = and ${V} %b, splat (i32 7)\n%ps = getelementptr i32, ptr ${base}, ${V} %i`;
const keep = `%r = freeze ${V} %a`;

const memory = [
  ...each(['%m', '<i1 true, i1 false, i1 true, i1 false>', 'splat (i1 true)'], (mask) => [
    withMask(`%r = call ${V} @llvm.masked.load.v4i32.p0(ptr align 4 %pb, <4 x i1> ${mask}, ${V} %a)`),
    withMask(`call void @llvm.masked.store.v4i32.p0(${V} %b, ptr align 4 %q, <4 x i1> ${mask})\n${keep}`),
    withMask(
      `${pointers('%pc')}\n%r = call ${V} @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %ps, <4 x i1> ${mask}, ${V} %a)`,
    ),
    withMask(
      `${pointers('%q')}\ncall void @llvm.masked.scatter.v4i32.v4p0(${V} %a, <4 x ptr> align 4 %ps, <4 x i1> ${mask})\n${keep}`,
    ),
    withMask(`%r = call ${V} @llvm.masked.expandload.v4i32(ptr %pb, <4 x i1> ${mask}, ${V} %a)`),
    withMask(`call void @llvm.masked.compressstore.v4i32(${V} %b, ptr %q, <4 x i1> ${mask})\n${keep}`),
  ]),
  ...each([0, 1, 3, 7, 12, 17, 31, 100, 128, 150], (size) => [
    withMask(`call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %in, i64 ${size}, i1 ${size === 7})\n${keep}`),
    withMask(`%v = load i8, ptr %in\ncall void @llvm.memset.p0.i32(ptr %q, i8 %v, i32 ${size}, i1 false)\n${keep}`),
    withMask(`call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %in, i64 160, i1 false)\n%to = getelementptr i8, ptr %q, i64 3
      call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %q, i64 ${size}, i1 false)\n${keep}`),
  ]),
  ...each(
    'xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat fadd fsub',
    (operation) => {
      const type = operation[0] === 'f' ? 'float' : 'i16';
      const body = `%q = getelementptr i8, ptr %out, i64 64\nstore ${type} %a, ptr %q
      %old = atomicrmw ${operation} ptr %q, ${type} %b acq_rel\n%r = load atomic ${type}, ptr %q acquire, align 4
      store atomic ${type} %old, ptr %q release, align 4`;
      return [[type, type, body]];
    },
  ),
  overloaded('vector.reverse', V, 1),
  call('vector.interleave2.v8i32', V, 2, '<8 x i32>'),
  [V, V, `%r = call ${V} @llvm.vector.splice.v4i32(${args(V, 2)}, i32 -1)`],
  [
    V,
    V,
    `%h = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(${V} %b, i64 0)
    %r = call ${V} @llvm.vector.insert.v4i32.v2i32(${V} %a, <2 x i32> %h, i64 2)`,
  ],
  ['i8', V, `%m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %a, i8 %b)\n%r = zext <4 x i1> %m to ${V}`],
  ['i64', 'i64', '%p = add i64 %a, ptrtoint (ptr getelementptr (i8, ptr @format, i64 3) to i64)\n%r = freeze i64 %p'],
];

function switchOver(type, values, destinations) {
  const cases = values.map((value, index) => `${type} ${value}, label %d${index % destinations}`);
  const labels = Array.from({ length: destinations }, (_, index) => `d${index}`);
  const blocks = labels.slice(1).map((label) => `${label}:\nbr label %d0`);
  const incoming = labels.slice(1).map((label, index) => `[ ${index + 2}, %${label} ]`);
  const body = `switch ${type} %a, label %other [ ${cases.join(' ')} ]\n${blocks.join('\n')}\nother:\nbr label %d0
    d0:\n%r = phi i32 ${['[ 0, %other ]', '[ 1, %entry ]', ...incoming].join(', ')}`;
  return [type, 'i32', body];
}

const run = (from, count, step = 1) => Array.from({ length: count }, (_, index) => from + index * step);
const switches = each('i8 i32 i64 i128', (type) =>
  each([1, 2, 3, 7], (destinations) =>
    [
      [5],
      run(0, 9),
      run(-20, 12, 3),
      run(3, 14, 4),
      [-128, -127, -1, 0, 64, 126, 127],
      [...run(-9, 8), ...run(110, 9, 2)],
    ].map((values) => switchOver(type, values, destinations)),
  ),
).concat([
  switchOver('i8', run(-128, 256), 5),
  switchOver(
    'i32',
    run(0, 31).map((power) => 2 ** power),
    9,
  ),
]);

const [F4, F8, B16, B32, W16, D8] = ['<4 x float>', '<8 x float>', '<16 x i8>', '<32 x i8>', '<16 x i16>', '<8 x i32>'];
const x86 = [
  call('x86.sse.movmsk.ps', F4, 1, 'i32'),
  call('x86.avx2.pmovmskb', B32, 1, 'i32'),
  call('x86.avx.blendv.ps.256', F8, 3),
  call('x86.sse41.pblendvb', B16, 3),
  call('x86.avx.hadd.ps.256', F8, 2),
  call('x86.sse3.hsub.pd', '<2 x double>', 2),
  call('x86.avx2.phadd.w', W16, 2),
  call('x86.sse2.pavg.b', B16, 2),
  call('x86.sse2.psad.bw', B16, 2, '<2 x i64>'),
  call('x86.avx2.pmadd.wd', W16, 2, D8),
  ...each('pmulh.w pmulhu.w', (name) => [call(`x86.avx2.${name}`, W16, 2)]),
  call('x86.ssse3.pshuf.b.128', B16, 2),
  call('x86.avx2.pshuf.b', B32, 2),
  call('x86.avx2.permd', D8, 2),
  ...each('packsswb packuswb', (name) => [call(`x86.avx2.${name}`, W16, 2, B32)]),
  ...each('psllv.d.256 psrav.d.256', (name) => [call(`x86.avx2.${name}`, D8, 2)]),
  ['<2 x i64>', '<2 x i64>', `%r = call <2 x i64> @llvm.x86.sse2.psrl.q(${args('<2 x i64>', 2)})`],
  [V, V, `%n = extractelement ${V} %b, i32 0\n%r = call ${V} @llvm.x86.sse2.psrai.d(${V} %a, i32 %n)`],
  ...each('min.ps max.ps max.ss', (name) => [call(`x86.sse.${name}`, F4, 2)]),
  ...each([8, 9, 10, 11], (mode) => [[F4, F4, `%r = call ${F4} @llvm.x86.sse41.round.ps(${F4} %a, i32 ${mode})`]]),
  ...each('cvtps2dq cvttps2dq', (name) => [call(`x86.sse2.${name}`, F4, 1, V)]),
  call('x86.avx.vtestz.ps', F4, 2, 'i32'),
  call('x86.sse41.ptestz', '<2 x i64>', 2, 'i32'),
  [D8, F8, `%r = call ${F8} @llvm.x86.avx.maskload.ps.256(ptr %pb, ${D8} %a)`],
  withMask(`call void @llvm.x86.avx2.maskstore.d(ptr %q, ${V} %b, ${V} %c)\n${keep}`),
  withMask(
    `%i = and ${V} %b, splat (i32 7)\n%r = call ${V} @llvm.x86.avx2.gather.d.d(${V} %a, ptr %pb, ${V} %i, ${V} %c, i8 2)`,
  ),
];

const hasAvx2 = process.platform === 'linux' && readFileSync('/proc/cpuinfo', 'utf8').includes('avx2');

describe.runIf(hasTools('lli-22'))('expanded code behaves as LLVM makes the original behave', () => {
  test.each(Object.entries({ integers, floats, halves, memory, switches, ...(hasAvx2 ? { x86 } : {}) }))(
    '%s',
    (_name, cases) => expect(differingCases(cases)).toEqual([]),
  );

  test('the comparison notices a difference', () => {
    expect(differingCases([['i8', 'i8', '%r = ashr i8 %a, 1', '%r = sdiv i8 %a, 2']])).toHaveLength(1);
  });
});
