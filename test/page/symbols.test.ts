import { expect, test } from 'vitest';
import { nameAt, occurrencesOf, outlineOf } from '../../src/app/panes/source/symbols';

const lines = `%pair = type { i32, i32 }
@text = constant [3 x i8] c"%a\\00"
define i32 @f(%pair %p, i32 %a) {
top:
  %ab = add i32 %a, 1 ; %a
  br label %top
}
define void @g(i32 %a) {
  call i32 @f(%pair poison, i32 %a)
  ret void
}`.split('\n');

const places = (line, column) =>
  occurrencesOf(lines, nameAt(lines, line, column).name, line).map(
    (each) => `${each.line}${each.isDefinition ? '!' : ''}`,
  );

test('a local name is found in its function alone, and in no string or comment', () => {
  expect(places(5, 18)).toEqual(['3!', '5']);
  expect(places(6, 14)).toEqual(['4!', '6']);
});

test('globals and types are found in the whole module', () => {
  expect(places(9, 13)).toEqual(['3!', '9']);
  expect(places(9, 17)).toEqual(['1!', '3', '9']);
});

test('the outline has each definition, with its blocks', () => {
  const outline = outlineOf(lines).map(({ name, kind, line, endLine, blocks }) => [
    name,
    kind,
    line,
    endLine,
    blocks.length,
  ]);
  expect(outline).toEqual([
    ['%pair', 'type', 1, 1, 0],
    ['@text', 'global', 2, 2, 0],
    ['@f', 'function', 3, 7, 1],
    ['@g', 'function', 8, 11, 0],
  ]);
});
