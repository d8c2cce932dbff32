import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Session } from '../../src/compiler/pipeline/session';
import { loadedTarget } from '../../src/compiler/targets/loaded';
import { diffListings } from '../../src/listing/diff';
import { describeIr } from '../../src/listing/ir-reference';
import { irLaneFlow } from '../../src/listing/lane-flow';
import { codeTokens, tokenize } from '../../src/listing/tokens';
import { machineLaneFlow } from '../../src/worker/machine-lanes';

const listing = (texts) => texts.map((text) => ({ text }));
const changes = (before, after, ignoreRenumbering = true) =>
  diffListings(listing(before), listing(after), { ignoreRenumbering, sameSource: false })
    .lines.filter(({ change }) => change)
    .map(({ change, text }) => (change === 'added' ? '+' : '-') + text);

describe('a diff', () => {
  const before = ['%2 = alloca i32', '%3 = add i32 %0, 1', 'br label %4', '4:', 'ret i32 %3'];
  const after = ['%2 = add i32 %0, 1', 'br label %3', '3:', 'ret i32 %2'];

  test('sees through renumbered values and labels, unless asked not to', () => {
    expect(changes(before, after)).toEqual(['-%2 = alloca i32']);
    expect(changes(before, after, false)).toHaveLength(9);
  });

  test('shows a use that now names another value', () => {
    const code = (used) => ['%1 = load i32, ptr %a', '%2 = load i32, ptr %b', `ret i32 ${used}`];
    expect(changes(code('%1'), code('%2'))).toEqual(['-ret i32 %1', '+ret i32 %2']);
  });

  test('takes no constant, register or quoted name for a number', () => {
    for (const text of ['ret i32 N', 'add x0, x0, #N', 'mr %r3, %rN', 'call void @"%N"()']) {
      expect(changes([text.replace('N', '4')], [text.replace('N', '5')])).toHaveLength(2);
    }
  });

  test('puts the two forms of a rewritten instruction together, and finds what differs', () => {
    const code = (...lines) => lines.map(([id, text]) => ({ id, text, origin: [id] }));
    const older = code([1, 'swap %b, %a'], [2, 'add %c, %b, 1'], [3, 'swap %d, %c']);
    const { lines } = diffListings(older, code([2, 'add %c, %a, 1']), { ignoreRenumbering: true, sameSource: true });
    expect(lines.map(({ text, differing }) => differing && text.slice(...differing))).toEqual([
      undefined,
      '%b',
      '%a',
      undefined,
    ]);
  });

  test('holds both sides in order, also past its budget', () => {
    const check = (older, newer) => {
      const { lines } = diffListings(listing(older), listing(newer), { ignoreRenumbering: false, sameSource: false });
      const without = (other) => lines.filter(({ change }) => change !== other).map(({ text }) => text);
      expect([without('added'), without('removed')]).toEqual([older, newer]);
    };
    const texts = fc.array(fc.constantFrom('a', 'b', 'c', 'd'));
    fc.assert(fc.property(texts, texts, check), { seed: 1 });
    const many = Array.from({ length: 4000 }, (_, index) => `line ${index % 1999}`);
    check(many, many.toReversed());
  });
});

describe('tokens', () => {
  const kinds = (line, language) =>
    codeTokens(line, language)
      .map(({ kind }) => kind)
      .join(' ');

  test('cover any line, which the hover text can then read', () => {
    const pieces = fc.constantFrom(
      ...'% " ; < > ( ) , x 4 i32 = to call @llvm.abs.v shufflevector insertelement select'.split(' '),
      ' ',
    );
    fc.assert(
      fc.property(
        fc.array(pieces, { maxLength: 30 }),
        fc.constantFrom('', '%r = shufflevector <4 x i32> '),
        (parts, head) => {
          const line = head + parts.join('');
          for (const language of ['ir', 'machine'])
            expect(
              tokenize(line, language)
                .map(({ text }) => text)
                .join(''),
            ).toBe(line);
          describeIr(line);
          irLaneFlow(line);
        },
      ),
      { seed: 1, numRuns: 2000 },
    );
  });

  test('tell a comment from a string and an immediate', () => {
    expect(kinds('%"a;b" = tail call i8 @f() ; c', 'ir')).toBe(
      'local punctuation keyword opcode type global punctuation punctuation',
    );
    expect(kinds('add x0, x1, #16 // c', 'machine')).toBe('opcode local punctuation local punctuation number');
  });
});

describe('a lane diagram', () => {
  const spell = (flow) =>
    flow?.sources.map((from) => from.map(([input, lane]) => 'abc'[input] + lane).join('+')).join(' ');

  test.each([
    ['%r = add nsw <2 x i8> %a, <i8 1, i8 2>', 'a0+b0 a1+b1'],
    ['%r = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 3, i32 poison, i32 0>', 'b1  a0'],
    ['%r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer', 'a0 a0'],
    ['%r = insertelement <3 x i8> %a, i8 %b, i64 1', 'a0 b0 a2'],
    ['%r = bitcast <4 x i16> %a to <2 x i32>', 'a0+a1 a2+a3'],
    ['%r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %a)', 'a0+a1'],
    ['%r = load [4 x i32], ptr %p', undefined],
    ['%r = getelementptr <2 x i32>, ptr %p, i64 %i', undefined],
    ['%r = getelementptr <4 x i32>, ptr %p, <2 x i64> %i', 'a0+b0 a0+b1'],
    ['%r = bitcast <2 x i32>* %p to i8*', undefined],
    ['%r = load <2 x i32>*, <2 x i32>** %p', undefined],
    ['%r = load <2 x i32>, <2 x i32>* %p', 'a0 a1'],
    ['%r = add <vscale x 2 x i8> %a, %b', 'a0+b0 a1+b1'],
    ['%r = va_arg ptr %list, <2 x i32>', undefined],
  ])('of %s', (line, expected) => expect(spell(irLaneFlow(line))).toBe(expected));

  const four = (operation) => `%r = ${operation}\n  ret <4 x i32> %r`;
  const shuffle = (lanes) =>
    four(`shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <${lanes.map((n) => `i32 ${n}`)}>`);

  test.each([
    ['ppc64le-pwr8', 'xxswapd', shuffle([2, 3, 0, 1]), 'a1 a0'],
    ['ppc64le-pwr8', 'lxvd2x', four('load <4 x i32>, ptr %p, align 4'), 'a1 a0'],
    ['ppc64le-pwr8', 'vadduwm', four('add <4 x i32> %a, %b'), 'a0+b0 a1+b1 a2+b2 a3+b3'],
    [
      'ppc64le-pwr9',
      'lxvl',
      four('call <4 x i32> @llvm.ppc.vsx.lxvl(ptr %p, i64 5)'),
      'a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 a10     ',
    ],
    ['ppc64le-pwr8', 'blr', four('add <4 x i32> %a, %b'), undefined],
    ['aarch64-neon', 'zip1', shuffle([0, 4, 1, 5]), 'a0 b0 a1 b1'],
    ['aarch64-neon', 'add', four('add <4 x i32> %a, %b'), 'a0+b0 a1+b1 a2+b2 a3+b3'],
    ['x86_64-sse4', 'pshufd', shuffle([3, 2, 1, 0]), 'a3 a2 a1 a0'],
    ['x86_64-avx2', 'vpaddd', four('add <4 x i32> %a, %b'), 'a0+b0 a1+b1 a2+b2 a3+b3'],
  ])('on %s, of %s', (target, mnemonic, body, expected) => {
    const session = new Session();
    session.load(`define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b, ptr %p) {\n  ${body}\n}`);
    const { vector } = session.compile('f', { target }).assembly.find(({ text }) => text.startsWith(`  ${mnemonic}`));
    expect(spell(vector && machineLaneFlow(loadedTarget(target), vector))).toBe(expected);
  });
});
