import { expect, it } from 'vitest';
import { canRun } from '../support/toolchain';
import { conversionCases, floatCases, integerCases, reductionCases } from './cases';
import { type Case, differingCases } from './compare';

const target = 'aarch64-neon';
const integers = ['i32', 'i64', '<16 x i8>', '<8 x i16>', '<4 x i32>', '<2 x i64>'];
const floats = ['float', 'double', '<4 x float>', '<2 x double>'];

/** On either side of what each kind of instruction encodes. */
const constants = [4095, 4096, 4097, -4097, 0xfff001, 0xff00ff, -0x10001, 0x12345678, 0x7fffffff, -0x80000000];
const wideConstants = [0x123456789abcdef0n, -0x123400005679n, 0x5555555512345555n, 0xff0000ff00ffn, 0xffffffffn];

const constantCases = ['i32', 'i64', '<4 x i32>', '<2 x i64>'].flatMap((type) =>
  (type.includes('64') ? [...constants, ...wideConstants] : constants).flatMap((value): Case[] => [
    ...['add', 'and'].map((op): Case => [type, type, `%r = ${op} T %a, #${value}`]),
    ...['slt', 'ule'].map(
      (test): Case => [type, type, `%x = add T %a, #${value}; %y = icmp ${test} T %x, #${value}; %r = zext M %y to T`],
    ),
  ]),
);

it.runIf(canRun(target))('scalars and NEON vectors compute what LLVM computes', () => {
  const cases = [
    ...integers.flatMap(integerCases),
    ...floats.flatMap(floatCases),
    ...['i8', 'i32', 'i64', 'double', '<16 x i8>', '<8 x i16>', '<4 x i32>', '<4 x i64>', '<4 x float>'].flatMap(
      conversionCases,
    ),
    ...[...integers, ...floats].filter((type) => type.includes('<')).flatMap(reductionCases),
    ...constantCases,
  ];
  expect(differingCases(target, cases)).toEqual([]);
});
