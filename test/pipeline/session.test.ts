import { describe, expect, test, vi } from 'vitest';
import { dce } from '../../src/compiler/passes/dce';
import { catalogue } from '../../src/compiler/pipeline/catalogue';
import { Session } from '../../src/compiler/pipeline/session';
import { checkSettings } from '../../src/compiler/pipeline/settings';

const source = `@scale = constant i32 3
define internal i32 @leaf(i32 %x) {
  %k = load i32, ptr @scale
  %y = mul i32 %x, %k
  ret i32 %y
}
define i32 @caller(i32 %x) #0 {
  %y = call i32 @leaf(i32 %x)
  ret i32 %y
}
define i32 @other(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
attributes #0 = { nounwind }
`;

function loaded(text = source) {
  const session = new Session({ verify: true });
  session.load(text);
  return session;
}

function recompiledAfter(edited) {
  const session = loaded();
  const names = ['leaf', 'caller', 'other'];
  const before = names.map((name) => session.compile(name).assembly);
  session.load(edited);
  expect(session.output('asm')).toEqual(loaded(edited).output('asm'));
  return names.filter((name, index) => session.compile(name).assembly !== before[index]);
}

describe('an edit recompiles', () => {
  test.each([
    ['nothing when lines only move', `; a comment\n\n${source}`, []],
    ['the function that changed', source.replace('%x, 1', '%x, 2'), ['other']],
    ['a callee and its callers', source.replace('mul', 'sub'), ['leaf', 'caller']],
    ['whatever reaches a changed constant', source.replace('i32 3', 'i32 5'), ['leaf', 'caller']],
    ['the users of an attribute group', source.replace('nounwind', 'cold'), ['caller']],
    ['all for a new layout', `target datalayout = "e-i64:32"\n${source}`, ['leaf', 'caller', 'other']],
  ])('%s', (_, edited, expected) => expect(recompiledAfter(edited)).toEqual(expected));
});

describe('a trace', () => {
  test('marks each stage, tells repeats apart, and ends in what a compile gives', () => {
    const settings = { passes: ['inline', 'dce', 'simplify', 'dce'], disable: ['simplify'] };
    const { stages } = loaded().trace('caller', settings);
    expect(stages.slice(1, 5).map(({ key, status }) => `${key} ${status}`)).toEqual([
      'inline changed',
      'dce unchanged',
      'simplify off',
      'dce#2 unchanged',
    ]);
    const text = (lines) => lines.map((line) => line.text);
    expect(text(stages.at(-1).lines)).toEqual(text(loaded().compile('caller', settings).assembly));
  });

  test('shows the stages before a fault of ours, and the other functions go on', () => {
    const broken = vi.spyOn(dce, 'run').mockImplementation((fn) => {
      if (fn.name === 'caller') throw new Error('out of order');
    });
    const session = loaded();
    const { stages, result } = session.trace('caller', { passes: ['inline', 'dce'] });
    const { report, ok } = session.output('asm', { passes: ['inline', 'dce'] });
    broken.mockRestore();

    expect(stages.map(({ status }) => status)).toEqual(['changed', 'changed', 'failed']);
    expect(result).toMatchObject({
      internalErrorIn: 'dce',
      diagnostics: [{ line: 7, message: expect.stringContaining('Lanewise itself') }],
    });
    expect(ok).toBe(false);
    expect(report.functions.map(({ compiled }) => compiled)).toEqual([true, false, true]);
  });
});

describe('the output', () => {
  test('has a note if the IR was made for another machine', () => {
    const session = loaded(`target triple = "loongarch64-unknown-linux-gnu"\n${source}`);
    expect(
      session
        .output('ir')
        .diagnostics.map(({ message }) => message)
        .join(),
    ).toMatch(/made for loongarch64/);
  });

  test('reports functions in the order of the text, whether or not they could be read', () => {
    expect(loaded(source.replace('call i32', 'cal i32')).output('ir').report.functions).toEqual([
      { name: 'leaf', compiled: true },
      { name: 'caller', compiled: false },
      { name: 'other', compiled: true },
    ]);
  });

  const unsound = catalogue.passes.flatMap(({ name, options = {} }) =>
    Object.keys(options).flatMap((option) => (options[option].unsound ? `${name}.${option}` : [])),
  );
  test.each(unsound)('is marked as wrong on purpose under %s', (option) => {
    expect(loaded().output('ir', { options: { [option]: true } }).text).toMatch(/^; .*wrong on purpose/);
  });
});

test('the default order keeps every ordering reason', () => {
  const names = catalogue.passes.map(({ name }) => name);
  for (const { first, later, because } of catalogue.orderingReasons) {
    expect(names, because).toContain(first);
    expect(names.indexOf(first), because).toBeLessThan(names.indexOf(later));
  }
});

test.each([
  [{ target: 'constructor' }, /no target "constructor"/],
  [{ disable: ['gvn'] }, /no pass "gvn"/],
  [{ options: { 'dce.level': 1 } }, /no option "dce.level"/],
])('%j is refused', (settings, message) => expect(checkSettings(settings)).toMatch(message));
