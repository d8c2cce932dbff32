import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { blockChain, earlyExits, loopNest, shapes, wideSwitch } from './shapes';

/** Runs the built command under a cap on memory and time, so that a blow-up fails and cannot stall the suite. */
function command(name, source, ...flags) {
  const args = ['--max-old-space-size=1024', 'lib/cli.js', name, '-', ...flags];
  return spawnSync('node', args, { input: source, encoding: 'utf8', timeout: 110_000, maxBuffer: 1 << 28 });
}

const lanewise = (source, ...flags) => command('asm', source, ...flags);

const binary = (type, opcode) =>
  `define ${type} @f(${type} %a, ${type} %b) {\n  %r = ${opcode} ${type} %a, %b\n  ret ${type} %r\n}`;

/** `%t40` has 2^40 copies of `leaf`. */
const doublingTypes = (leaf) =>
  `%t0 = type ${leaf}\n${Array.from({ length: 40 }, (_, id) => `%t${id + 1} = type { %t${id}, %t${id} }\n`).join('')}`;
const takes = (type) => `define void @f(${type} %v) {\n  ret void\n}`;

describe('past a limit, the refusal names it', () => {
  test.each([
    ['16 MB', `; ${'x'.repeat(17 << 20)}`],
    ['256', `@g = external global ${'[1 x '.repeat(50_000)}i8${']'.repeat(50_000)}`],
    ['4096 lanes', 'define <4097 x i8> @f(<4097 x i8> %v) {\n  ret <4097 x i8> %v\n}'],
    ['4096 bits', 'define i4097 @f(i4097 %v) {\n  ret i4097 %v\n}'],
    [
      '16,384',
      'define void @f(ptr %p) {\n  store [1000000000 x i8] zeroinitializer, ptr %p\n  %v = load [1000000000 x i8], ptr %p\n  call void @g([1000000000 x i8] %v)\n  ret void\n}\ndeclare void @g([1000000000 x i8])',
    ],
    ['16,384', 'define void @f([1000000000 x i8] %v) {\n  ret void\n}'],
    ['16,384', binary('<4096 x i4096>', 'mul')],
    ['16,384', doublingTypes('{ i8 }') + takes('%t40')],
    ['16,384', doublingTypes('{}') + takes('%t40')],
    [
      '16,384',
      `${doublingTypes('{ i8 }')}define void @f(ptr %p) {\n  store %t40 zeroinitializer, ptr %p\n  ret void\n}`,
    ],
    ['16,384', takes('[200000000 x {}]')],
    ['16,384', takes('[200000000 x [0 x i8]]')],
    ['256 TiB', '@g = global [9007199254740991 x [1000000 x i64]] zeroinitializer'],
    ['256 TiB', '@g = common global [281474976710657 x i8] zeroinitializer'],
    ['1,000,000', binary('<256 x i4096>', 'mul')],
  ])('%s', (limit, source) => {
    const { status, stderr } = lanewise(source);
    expect(stderr).toMatch(new RegExp(`error: .*${limit}`));
    expect(status).toBe(1);
  });

  test('a value that is too large to run is not checked', () => {
    const { stdout } = command('check', doublingTypes('{ i8 }') + takes('%t40'));
    expect(stdout).toContain('not checked: setting up the call holds 1,099,511,627,776 pieces as one value');
  });
});

describe('below the limits, nothing overflows or hangs', () => {
  test.each([
    ['50,000 blocks in a chain', () => blockChain(50_000)],
    ['50,000 blocks that no pass merges', () => blockChain(50_000), '--passes', 'none'],
    ['loops 100 deep', () => loopNest(100)],
    ['loops 320 deep, whose frequencies would overflow', () => loopNest(320), '--passes', 'none'],
    ['a dense switch of 10,000 cases', () => wideSwitch(10_000, 1)],
    ['a sparse switch of 10,000 cases', () => wideSwitch(10_000, 97)],
    [
      'a 1 GB zeroinitializer',
      () =>
        '@g = global [1073741824 x i8] zeroinitializer\n@c = constant { i8, [1073741824 x i8] } { i8 1, [1073741824 x i8] zeroinitializer }',
    ],
    ['a product of 4,096 bits', () => binary('i4096', 'mul')],
    ['a quotient of 4,096 bits', () => binary('i4096', 'udiv')],
    ['a quotient of 4,096 lanes', () => binary('<4096 x i8>', 'sdiv')],
    ...Object.entries(shapes).map(([name, make]) => [`${name}, in 4,000 lines`, () => make(4000)]),
  ])('%s', (_name, source, ...flags) => {
    const { status, stderr, stdout } = lanewise(source(), ...flags);
    expect(stderr).not.toMatch(/error/i);
    expect(status).toBe(0);
    expect(stdout).toContain('.globl');
  });

  test('a global that is too large to be one value can still be read from', () => {
    const source = `@g = global { i32, [9000000 x i8] } { i32 7, [9000000 x i8] zeroinitializer }
define i32 @main() {
  %x = load volatile i32, ptr @g
  ret i32 %x
}`;
    expect(command('run', source).stdout).toBe('7\n');
  });

  test('a wide masked load has no branch for each lane', () => {
    const { stdout } = lanewise(`define <2048 x i8> @f(ptr %p, <2048 x i8> %d) {
  %m = icmp ne <2048 x i8> %d, zeroinitializer
  %r = call <2048 x i8> @llvm.masked.load.v2048i8.p0(ptr %p, <2048 x i1> %m, <2048 x i8> %d)
  ret <2048 x i8> %r
}`);
    expect(stdout.match(/\blbzx?u?\b/g).length).toBeLessThan(5);
  });

  test('the vectoriser stops at its budget, with a remark', () => {
    const { report } = compile(shapes['many loops'](10_020), { emit: 'ir', passes: ['vectorize'] });
    expect(report.stats.vectorize.loopsVectorised).toBe(1000);
    expect(report.remarks.filter(({ code }) => code === 'budget')).toHaveLength(2);
  });
});

test('800 variables with 800 early exits give linear code', () => {
  const { stdout, status } = lanewise(earlyExits(800));
  expect(status).toBe(0);
  expect(stdout.split('\n').length).toBeLessThan(800 * 20);
});
